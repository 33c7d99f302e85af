import io
import json
import threading
import zipfile

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core import serializers
from django.core.cache import cache
from django.core.management import call_command
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from searchui import terms
from searchui.derived import indexing
from searchui.errors import UserError
from searchui.ingest import record_from_mapping
from searchui.jobs import queue
from searchui.loading import collections, storing, uploads
from searchui.models import Collection, Document
from searchui.models.jobs import Job
from searchui.operations import backup
from tests.searchui.loading.helpers import found, work


@pytest.fixture
def saved(load, reader, tmp_path):
    load([{"id": "1", "text": "An otter", "date": "2020-01-02", "tags": ["a"]}])
    backup.write(path := tmp_path / "site.zip")
    empty_the_site()
    return path


def empty_the_site():
    for collection in Collection.objects.all():
        collections.delete(collection)
    User.objects.all().delete()
    Group.objects.all().delete()
    cache.clear()


def is_empty():
    return not any(model.objects.exists() for model in (Collection, Document, User))


def altered(path, name, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(new := path.with_stem("new"), "w") as out:
        for member in old.namelist():
            out.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return new


def test_a_restored_site_has_the_same_rows_results_categories_and_tree(
    mercury, client, reader, tmp_path
):
    group = Group.objects.create(name="editors")
    group.permissions.add(Permission.objects.get(codename="change_collection"))
    reader.groups.add(group)
    collections.update(mercury, groups=[group], synonyms="god, deity")
    collections.delete_documents(mercury, mercury.documents.filter(key__lt=9))
    uploads.receive(mercury, "waiting.txt", io.BytesIO("Café".encode()))
    work()

    def everything():
        models = [model for model in backup._models() if model is not Job]
        rows = [serializers.serialize("python", m.objects.order_by("pk")) for m in models]
        del rows[models.index(Collection)][0]["fields"]["uid"]
        answer = client.get("/api/collections/mercury/search?q=mercury").json()
        return rows, answer, terms.top_terms(Collection.objects.get(), 50)

    before = everything()
    assert before[1]["clusters"] and before[2]
    call_command("backup", tmp_path / "site.zip")
    empty_the_site()
    call_command("restore", tmp_path / "site.zip")
    assert everything() == before
    assert User.objects.get().check_password("reader password")
    assert collections.create("next").pk > mercury.pk


def test_a_copy_restored_beside_its_original_leaves_the_originals_index(load, tmp_path):
    original = load([{"text": "An otter"}])
    backup.write(tmp_path / "site.zip")
    Collection.objects.all().delete()  # as in another database: the index stays
    backup.restore(tmp_path / "site.zip")
    collections.delete(Collection.objects.get())
    assert indexing.is_current(original)


def test_a_backup_is_private_and_holds_only_json(saved):
    assert saved.stat().st_mode & 0o077 == 0
    assert [path.name for path in saved.parent.iterdir()] == ["site.zip"]
    with zipfile.ZipFile(saved) as archive:
        assert all(name.endswith((".json", ".jsonl")) for name in archive.namelist())


def test_other_members_are_never_unpacked(saved, settings):
    with zipfile.ZipFile(saved, "a") as archive:
        archive.writestr("indexes/planted.toc", b"anything")
    backup.restore(saved)
    assert not list(settings.DATA_DIR.rglob("planted.toc"))
    assert found(Collection.objects.get(), "otter") == [1]


def test_only_a_backup_is_overwritten(saved, tmp_path):
    backup.write(saved)
    (other := tmp_path / "thesis.txt").write_text("years of work")
    for path in (other, tmp_path, tmp_path / "missing" / "site.zip"):
        with pytest.raises(UserError):
            backup.write(path)
    assert other.read_text() == "years of work"


def test_an_interrupted_backup_leaves_the_last_one(saved, docs):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = saved.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        backup.write(saved, interrupt)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [before]


def test_a_site_in_use_is_refused(saved, staff):
    with pytest.raises(UserError, match="already has"):
        backup.restore(saved)
    assert User.objects.get() == staff


@pytest.mark.parametrize("change", [{"format": backup.FORMAT + 1}, {"migrations": ["9999_later"]}])
def test_a_newer_backup_is_refused(saved, change):
    newer = altered(saved, backup.MANIFEST, lambda old: json.dumps(json.loads(old) | change))
    with pytest.raises(UserError, match="newer"):
        backup.restore(newer)


@pytest.mark.parametrize(
    "change",
    [
        lambda old: b"",
        lambda old: old * 2,
        lambda old: old[:-9],
        lambda old: b"[1]\n",
        lambda old: old.replace(b"2020-01-02", b"yesterday"),
        lambda old: json.dumps([1, 999, *json.loads(old)[2:]]),
    ],
)
def test_damaged_rows_restore_nothing(saved, change):
    with pytest.raises(UserError, match="nothing was restored"):
        backup.restore(altered(saved, "searchui.document.jsonl", change))
    assert is_empty()


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(share=st.floats(0, 0.999), byte=st.integers(1, 255))
def test_a_changed_byte_gives_a_plain_refusal_or_the_whole_site(saved, share, byte):
    content = bytearray(saved.read_bytes())
    content[int(share * len(content))] ^= byte
    (damaged := saved.with_stem("damaged")).write_bytes(content)
    try:
        backup.restore(damaged)
    except (UserError, OSError):
        assert is_empty()
    else:
        assert Document.objects.get().text == "An otter"
        empty_the_site()


def test_a_job_that_was_running_is_finished_by_the_new_site(docs, tmp_path):
    job = uploads.submit(docs, [uploads.receive(docs, "a.txt", io.BytesIO(b"An otter"))], {})
    Job.objects.update(state="running", lease="old")
    backup.write(tmp_path / "site.zip")
    Job.objects.all().delete()
    empty_the_site()
    backup.restore(tmp_path / "site.zip")
    work()
    assert Job.objects.get(pk=job.pk).state == "done"
    assert found(Collection.objects.get(), "otter") == [1]


@pytest.mark.django_db(transaction=True)
def test_a_backup_is_of_one_moment_and_lets_others_write(tmp_path):
    docs = collections.create("docs")
    storing.store(docs, [record_from_mapping({"text": "Before"})])

    def write():
        storing.store(docs, [record_from_mapping({"text": f"During {docs.size}"})])
        connection.close()

    def meanwhile(*_):
        writer = threading.Thread(target=write)
        writer.start()
        writer.join()

    backup.write(tmp_path / "site.zip", meanwhile)
    assert Document.objects.count() > 1
    empty_the_site()
    backup.restore(tmp_path / "site.zip")
    restored = Collection.objects.get()
    assert (restored.size, Document.objects.get().text) == (1, "Before")
    assert indexing.is_current(restored) and queue.active_job(restored).kind == "update"
