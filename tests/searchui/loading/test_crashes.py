"""Loads that die. Forked processes start at once; the benchmark kills the real commands."""

import multiprocessing
import os
import random
import resource
import signal
import time

import pytest
from django.core.management import call_command
from django.db import connection, connections

from searchui.jobs import queue
from searchui.loading import collections, uploads
from searchui.models.jobs import Job
from tests.corpus import records, write_jsonl
from tests.running import wait_for
from tests.searchui.loading.helpers import found, stored, work

pytestmark = pytest.mark.django_db(transaction=True)


def fork(target):
    connections.close_all()
    process = multiprocessing.get_context("fork").Process(target=target)
    process.start()
    return process


def edition(folder, number):
    """Write a file that changes every earlier document, and adds a few."""
    rows = [{**row, "text": f"{row['text']} edition{number}x"} for row in records(60 + number)]
    return write_jsonl(folder / "changing.jsonl", rows)


def load_now(docs, path):
    queue.run_now(docs, "load", paths=[str(path)], terms=False)


def queue_upload(docs, path):
    with path.open("rb") as file:
        upload = uploads.receive(docs, path.name, file)
    job = uploads.submit(docs, [upload], {upload.pk: uploads.Update(path.name, False)})
    Job.objects.filter(pk=job.pk).update(options={"terms": False})
    return job


def assert_index_agrees(docs, number):
    assert found(docs) == stored(docs)
    assert docs.size == len(stored(docs))
    for word in ("finished", f"edition{number}x", f"edition{number - 1}x"):
        assert found(docs, word) == stored(docs, word)
    assert len(found(docs, "finished")) == 30


@pytest.fixture
def docs(tmp_path, small_batches):
    docs = collections.create("docs")
    rows = [{"id": f"old{n}", "text": "From a finished load."} for n in range(30)]
    load_now(docs, write_jsonl(tmp_path / "finished.jsonl", rows))
    return docs


@pytest.mark.parametrize("victim", ["command", "worker"])
def test_ten_kills_lose_nothing(docs, tmp_path, victim):
    chance, started = random.Random(victim), time.monotonic()
    fork(lambda: load_now(docs, write_jsonl(tmp_path / "timing.jsonl", records()))).join()
    duration = time.monotonic() - started

    for number in range(1, 11):
        path = edition(tmp_path, number)
        job = queue_upload(docs, path) if victim == "worker" else None
        process = fork(work if job else lambda path=path: load_now(docs, path))
        process.join(chance.uniform(0, duration))
        process.kill()
        process.join()

        work()
        assert_index_agrees(docs, number)
        if not job:
            load_now(docs, path)
        assert len(found(docs, f"edition{number}x")) == 4 * (60 + number)
        assert docs.size == 30 + 240 + 4 * (60 + number)
        assert not (queue.active_job(docs) or docs.uploads.exists())


@pytest.mark.parametrize("kilobytes", [40, 150, 400])
def test_a_full_disk_loses_nothing(docs, tmp_path, kilobytes):
    path = edition(tmp_path, 1)

    def load_without_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1000, kilobytes * 1000))
        try:
            load_now(docs, path)
        except (OSError, *queue.OUTAGES):
            os._exit(3)

    process = fork(load_without_room)
    process.join()
    # PostgreSQL has a disk of its own, and the index may fit in ours.
    assert process.exitcode in ((3,) if connection.vendor == "sqlite" else (0, 3))
    work()
    assert_index_agrees(docs, 1)
    load_now(docs, path)
    assert len(found(docs, "edition1x")) == 244


def test_the_worker_runs_jobs_until_it_is_told_to_stop(docs, tmp_path):
    worker = fork(lambda: call_command("worker"))
    try:
        job = queue_upload(docs, edition(tmp_path, 1))
        wait_for(Job.objects.filter(pk=job.pk, state="done").exists)
        os.kill(worker.pid, signal.SIGTERM)
        worker.join(60)
        assert worker.exitcode == 0
    finally:
        worker.kill()
    assert len(found(docs, "edition1x")) == 244


def test_searches_answer_at_every_step_of_a_load(docs, tmp_path):
    process, answers = fork(lambda: load_now(docs, edition(tmp_path, 1))), set()
    while process.is_alive():
        answers.add(len(found(docs, "finished")))
    assert (answers, process.exitcode) == ({30}, 0)
