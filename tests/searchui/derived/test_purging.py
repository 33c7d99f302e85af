"""Once a change's jobs end, deleted or replaced text is shown nowhere and is in no file."""

import io
import os
import zipfile
import zlib
from contextlib import suppress

import pytest
from django.conf import settings
from django.core.cache import cache
from django.db import connection

from searchui.derived import stages
from searchui.ingest import record_from_mapping
from searchui.jobs import queue
from searchui.loading import collections, editing, storing
from searchui.management.commands.worker import LOOK_SECONDS, Housekeeper
from searchui.models import Collection
from searchui.operations import scrubbing
from tests.corpus import write_jsonl
from tests.hierarchy.corpus import records
from tests.searchui.loading.helpers import found, work

pytestmark = pytest.mark.django_db(transaction=True)
SECRET = "zorblat"
IDS = [f"secret {number}" for number in range(12)]
HARMLESS = [{"id": each, "text": "A river flows."} for each in IDS]


@pytest.fixture
def docs(load, client):
    text = f"The {SECRET} is a river. A {SECRET} flows into the sea."
    docs = load([*records(), *({"id": each, "title": SECRET, "text": text} for each in IDS)])
    queue.run_now(docs, "update")
    assert SECRET in client.get("/c/docs/terms/river/").text
    client.get("/c/docs/?q=river")
    assert traces()
    yield docs
    for each in Collection.objects.all():  # the data folder is shared with later tests
        collections.delete(each)


def secrets(docs):
    return docs.documents.filter(record_id__in=IDS)


def unpacked(content):
    with suppress(zlib.error):  # a cache entry, after the pickle of its expiry
        return zlib.decompress(content[content.find(b".x") + 1 :])
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))
    return content


def traces():
    """Name the files and the tables that hold the word."""
    files = [path for path in settings.DATA_DIR.rglob("*") if path.is_file()]
    contents = [(path.name, path.read_bytes()) for path in files if "-shm" not in path.name]
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {table}")
            for value in (value for row in cursor.fetchall() for value in row):
                is_binary = isinstance(value, bytes | memoryview)
                contents.append((table, bytes(value) if is_binary else str(value).encode()))
    spellings = [SECRET.encode(code) for code in ("utf-8", "utf-32-le")]
    return {
        name
        for name, content in contents
        if any(word in content or word in unpacked(content) for word in spellings)
    }


def delete(docs, tmp_path):
    collections.delete_documents(docs, secrets(docs))


def delete_and_cancel(docs, tmp_path):
    delete(docs, tmp_path)
    queue.cancel(queue.active_job(docs))


def delete_and_be_killed(docs, tmp_path):
    storing.delete_documents(docs, list(secrets(docs).values_list("key", flat=True)))
    housekeeper = Housekeeper()
    for look in range(2):
        assert not queue.active_job(docs)
        housekeeper.do_what_is_due(look * LOOK_SECONDS)


def replace_without_terms(docs, tmp_path):
    editing.put(docs, list(map(record_from_mapping, HARMLESS)), global_ids=True, terms=False)


def load_without_terms(docs, tmp_path):
    collections.update(docs, global_ids=True)
    path = write_jsonl(tmp_path / "a.jsonl", HARMLESS)
    queue.run_now(docs, "load", paths=[str(path)], terms=False)


def delete_the_collection(docs, tmp_path):
    collections.delete(docs)


@pytest.mark.parametrize(
    "change",
    [
        *(delete, delete_and_cancel, delete_and_be_killed),
        *(replace_without_terms, load_without_terms, delete_the_collection),
    ],
)
def test_no_trace_is_left(docs, client, tmp_path, change):
    change(docs, tmp_path)
    work()
    assert traces() == set()
    for page in ("?q=river", "", "terms/", "terms/river/", "topics/"):
        assert SECRET not in client.get(f"/c/docs/{page}").text.lower()
    if change is not delete_the_collection:
        assert len(found(docs)) == docs.size and not docs.needs_purge


def test_adding_documents_purges_nothing(load):
    docs = load([{"id": "1", "text": "An otter"}])
    cache.set("kept", 1)
    queue.run_now(load([{"id": "1", "text": "An otter"}, {"text": "A heron"}]), "index")
    assert (docs.needs_purge, cache.get("kept")) == (False, 1)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL vacuums by itself")
def test_a_large_database_is_rewritten_within_a_day(load, monkeypatch):
    monkeypatch.setattr(scrubbing, "VACUUM_AT_ONCE_BYTES", 0)
    docs = load([{"text": "otter " * 50_000}])
    storing.delete_documents(docs, [1])
    stages.catch_up(docs)
    work()

    def free_pages():
        return connection.cursor().execute("PRAGMA freelist_count").fetchone()[0]

    assert free_pages()
    note = settings.DATA_DIR / "scrub-due"
    os.utime(note, (0, note.stat().st_mtime - 23 * 3600))
    Housekeeper().do_what_is_due(0)
    assert not (free_pages() or note.exists())
