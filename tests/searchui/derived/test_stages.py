"""The job that runs the stale stages, tried with stages that count."""

import pytest

from searchui.derived import indexing, stages
from searchui.derived.stage import Stage, give_way, healing
from searchui.errors import UserError
from searchui.ingest import record_from_mapping
from searchui.jobs import queue
from searchui.loading import collections, storing
from searchui.models.jobs import Job
from tests.corpus import write_jsonl
from tests.searchui.loading.helpers import found, work


class Counting:
    """A stage of three steps, each of which is kept."""

    def __init__(self, name, log):
        self.name, self.log, self.made, self.meanwhile = name, log, {}, lambda: None

    def is_current(self, collection):
        return self.made.get((collection.pk, collection.version)) == 3

    def update(self, collection, progress):
        for step in range(self.made.get((collection.pk, collection.version), 0), 3):
            self.meanwhile()
            self.log.append(f"{collection.name} {self.name}")
            self.made[collection.pk, collection.version] = step + 1
            give_way()

    def discard(self, collection):
        self.made.clear()


@pytest.fixture
def log():
    return []


@pytest.fixture
def slow(monkeypatch, log):
    made = [Counting(name, log) for name in ("first", "terms")]
    added = [Stage(each.name, each.is_current, each.update, each.discard) for each in made]
    monkeypatch.setattr(stages, "STAGES", [s for s in stages.STAGES if s.urgent] + added)
    return made


@pytest.fixture
def docs(load, slow):
    return load([{"id": "1", "text": "An otter"}])


def test_only_stale_stages_run_and_in_order(docs, slow, log):
    queue.run_now(docs, "index")
    assert log == []
    queue.run_now(docs, "update")
    assert log == ["docs first"] * 3 + ["docs terms"] * 3
    slow[1].discard(docs)
    queue.run_now(docs, "update")
    assert log[6:] == ["docs terms"] * 3


@pytest.mark.parametrize("kind", ["terms", "embed"])
def test_a_job_that_an_earlier_version_queued_runs(docs, slow, kind):
    docs.jobs.create(kind=kind, options={"rebuild": True})
    work()
    assert docs.jobs.get().state == "done"
    assert all(stage.is_current(docs) for stage in slow)


def test_a_load_is_done_and_searchable_before_the_slow_stages(docs, log, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "A heron"}])
    job = queue.enqueue(docs, "load", paths=[str(path)], terms=False)
    queue.run_next()
    assert (Job.objects.get(pk=job.pk).state, found(docs, "heron"), log) == ("done", [2], [])
    work()
    assert log == ["docs first"] * 3


def test_a_long_stage_gives_way_and_its_job_is_not_done_until_it_is(docs, load, log):
    job = queue.enqueue(docs, "update")
    queue.enqueue(load([{"text": "A heron"}], "other"), "update")
    queue.run_next()
    assert Job.objects.get(pk=job.pk).state == "queued"
    work()
    assert [line.split()[0] for line in log] == ["docs"] + ["other"] * 6 + ["docs"] * 5
    assert {job.state for job in Job.objects.all()} == {"done"}


def test_a_change_during_a_long_stage_is_indexed_at_once(docs, slow, log):
    def change():
        storing.store(docs, [record_from_mapping({"text": "A heron"})])
        queue.enqueue(docs, "update")
        slow[0].meanwhile = lambda: log.append(indexing.is_current(docs))

    slow[0].meanwhile = change
    queue.enqueue(docs, "update")
    work()
    assert log[:2] == ["docs first", True]


def test_a_failed_stage_fails_the_job_after_the_others_have_run(docs, slow):
    def fail():
        raise UserError("No such model.")

    slow[0].meanwhile = fail
    queue.enqueue(docs, "update")
    work()
    assert docs.jobs.get(state="failed").error == "No such model."
    assert slow[1].is_current(docs)


def test_catching_up_adds_what_is_new_but_not_what_was_refused(docs, slow, log):
    docs.jobs.create(kind="load", state="done", options={"terms": False})
    stages.catch_up(docs)
    work()
    assert log == ["docs first"] * 3
    queue.cancel(queue.enqueue(docs, "update"))
    stages.catch_up(docs)
    assert queue.active_job(docs) is None


def test_damaged_data_is_discarded_and_made_again(docs, slow, log):
    queue.run_now(docs, "update")
    with healing(docs, slow[1].discard):
        raise EOFError
    work()
    assert log[6:] == ["docs terms"] * 3


def test_a_collection_may_be_deleted_during_a_stage(docs, slow):
    slow[0].meanwhile = lambda: collections.delete(docs)
    queue.enqueue(docs, "update")
    work()
    assert not Job.objects.exists() and not slow[0].made
