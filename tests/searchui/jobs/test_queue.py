"""The queue: order, exclusion, cancelling and taking over."""

import errno
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from searchui.errors import UserError
from searchui.jobs import lease, queue
from searchui.loading import collections
from searchui.models import Collection
from searchui.models.jobs import Job, describe_time_left
from searchui.operations.outages import StoreDown
from tests.corpus import records, write_jsonl
from tests.running import wait_for
from tests.searchui.loading.helpers import found, stored, work


@pytest.fixture
def options(tmp_path):
    return {"paths": [str(write_jsonl(tmp_path / "a.jsonl", records()))], "terms": False}


def raising(error):
    def progress(*_):
        raise error

    return progress


def running_elsewhere(collection, silent_for, **fields):
    beat = timezone.now() - timedelta(seconds=silent_for)
    return collection.jobs.create(
        kind="index", state="running", lease="x", heartbeat=beat, **fields
    )


def state(job):
    job.refresh_from_db()
    return job.state


def test_a_waiting_job_is_not_queued_twice(docs):
    first = queue.enqueue(docs, "index")
    assert queue.enqueue(docs, "index") == first != queue.enqueue(docs, "index", rebuild=True)
    assert queue.active_job(docs) == first
    assert running_elsewhere(docs, silent_for=0) == queue.active_job(docs)


def test_a_busy_collection_waits_while_others_go_on(docs, monkeypatch):
    monkeypatch.setattr(lease, "SILENCE", timedelta(days=1))
    running = running_elsewhere(docs, silent_for=1)
    blocked, free = (queue.enqueue(each, "index") for each in (docs, collections.create("other")))
    work()
    assert (state(running), state(blocked), state(free)) == ("running", "queued", "done")


def test_a_silent_worker_loses_its_job(docs):
    job = running_elsewhere(docs, silent_for=60)
    work()
    assert (state(job), job.crashes) == ("done", 1)


def test_a_job_that_always_kills_its_worker_is_given_up(docs):
    job = running_elsewhere(docs, silent_for=60, crashes=queue.MAX_CRASHES)
    work()
    assert state(job) == "failed"


def test_a_living_process_keeps_its_job_however_silent(docs):
    job = running_elsewhere(docs, silent_for=60)
    with lease.Lease(print) as held:
        Job.objects.update(lease=held.token)
        assert not queue.recover_abandoned()
    assert state(job) == "running"


def test_a_stopped_worker_puts_its_job_back(docs, options):
    job = queue.enqueue(docs, "load", **options)
    with pytest.raises(KeyboardInterrupt):
        queue.run_next(raising(KeyboardInterrupt))
    assert (state(job), job.crashes) == ("queued", 0)
    work()
    assert len(found(docs)) == 240


def test_a_full_disk_is_tried_again_later(docs, options, monkeypatch):
    monkeypatch.setattr(queue, "RETRY_AFTER", (timedelta(days=1), timedelta(days=1)))
    job = queue.enqueue(docs, "load", **options)
    queue.run_next(raising(OSError(errno.ENOSPC, "No space left on device")))
    assert (state(job), queue.run_next()) == ("queued", False)
    assert "No space left" in job.error
    Job.objects.update(not_before=job.created)
    work()
    assert (state(job), job.error) == ("done", "")


@pytest.mark.django_db(transaction=True)
def test_a_command_waits_out_an_outage(options, small_batches, monkeypatch):
    monkeypatch.setattr("searchui.operations.outages.REST_SECONDS", 0)
    docs = collections.create("docs")
    outages = [StoreDown("The engine is down.")] * 3

    def flaky(stage, *_):
        if stage == "Reading the documents" and outages and Collection.objects.get().size:
            raise outages.pop()

    assert queue.run_now(docs, "load", flaky, **options).state == "done"
    assert (outages, len(found(docs))) == ([], 240)


def test_a_fault_fails_the_job_and_not_the_worker(docs, options, caplog):
    job = queue.enqueue(docs, "load", **options)
    assert queue.run_next(raising(ZeroDivisionError()))
    assert state(job) == "failed"
    assert "ZeroDivisionError" in caplog.text


def test_old_jobs_are_forgotten(docs):
    Job.objects.bulk_create(Job(collection=docs, kind="index", state="done") for _ in range(60))
    report = docs.jobs.create(kind="load", state="done")
    queue.run_now(docs, "index")
    assert docs.jobs.count() == queue.JOBS_KEPT + 1
    assert state(report) == "done"


@pytest.mark.django_db(transaction=True)
def test_rival_workers_run_each_job_once(options):
    for name in "abc":
        queue.enqueue(collections.create(name), "load", **options)

    def rival():
        work()
        connection.close()

    rivals = [threading.Thread(target=rival) for _ in range(4)]
    for thread in rivals:
        thread.start()
    for thread in rivals:
        thread.join()
    assert [job.summary for job in Job.objects.filter(kind="load")] == [
        "240 added, 0 updated, 0 unchanged, 0 skipped"
    ] * 3


@pytest.mark.django_db(transaction=True)
def test_a_cancelled_load_keeps_and_indexes_what_it_stored(options, small_batches, monkeypatch):
    monkeypatch.setattr(lease, "BEAT_SECONDS", 0.01)
    docs = collections.create("docs")
    job = queue.enqueue(docs, "load", **options)

    def cancel_midway(stage, *_):
        if Collection.objects.get().size == 50:
            queue.cancel(job)
            Job.objects.update(stage="")
            wait_for(lambda: Job.objects.get().stage == stage)  # a beat has passed
            Job.objects.update(stage="")
            wait_for(lambda: Job.objects.get().stage == stage)

    queue.run_next(cancel_midway)
    work()
    assert state(job) == "cancelled"
    assert found(docs) == stored(docs)
    assert 50 <= job.report["added"] == docs.size < 240


def test_deleting_a_collection_stops_its_load(docs, options, small_batches):
    def delete_midway(*_):
        if Collection.objects.filter(size=50).exists():
            collections.delete(Collection.objects.get())

    with pytest.raises(UserError, match="deleted"):
        queue.run_now(docs, "load", delete_midway, **options)
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(None, ""), (0, "about 1 s left"), (200, "about 3 min left"), (9000, "about 2.5 h left")],
)
def test_time_left(seconds, text):
    assert describe_time_left(seconds) == text


def test_time_left_follows_the_stage():
    pace = lease.Pace(iter([0, 10, 11, 13]).__next__)
    steps = [("a", 0, 100), ("a", 25, 100), ("b", 50, 100), ("b", 60, 100)]
    assert [pace.seconds_left(*step) for step in steps] == [None, 30, None, 8]
