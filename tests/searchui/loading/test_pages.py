"""Creating, changing, exporting and deleting, on the staff's pages and in Django's admin."""

from contextlib import suppress

import pytest
from django.contrib.auth.models import Group

from searchui import ingest
from searchui.derived import indexing
from searchui.index.engine import NoIndexError
from searchui.jobs import queue
from searchui.loading import collections, storing
from searchui.models import Collection, Document
from tests.searchui.loading.helpers import found, stored, work

MANAGE = "/c/mercury/manage/"
SETTINGS = {"name": "mercury", "access": "public", "language": "en"}


def has_index(collection):
    with suppress(NoIndexError):
        return bool(indexing.engine_of(collection).reader())
    return False


def test_create(admin):
    group = Group.objects.create(name="editors")
    form = {"name": "notes", "access": "private", "groups": [group.pk]}
    assert admin.post("/new/", form).url == "/c/notes/manage/"
    assert Collection.objects.get().groups.get() == group
    assert "already exists" in admin.post("/new/", form).text


def test_settings_outdate_the_cache_and_only_a_language_queues_work(admin, mercury):
    changes = {"banned_labels": "solar system", "shown_fields": ["subject"]}
    admin.post(f"{MANAGE}settings/", SETTINGS | changes)
    changed = Collection.objects.get()
    assert (changed.banned_label_list, changed.shown_fields) == (("solar system",), ["subject"])
    assert changed.revision > mercury.revision
    assert queue.active_job(changed) is None
    admin.post(f"{MANAGE}settings/", SETTINGS | {"language": "fr"})
    assert queue.active_job(changed).kind == "update"


def test_the_settings_say_why_a_model_is_not_in_use(admin, mercury):
    Collection.objects.update(model="nobody/nothing")
    mercury.jobs.create(kind="embed", state="failed", error="There is no such model.")
    assert "There is no such model." in admin.get(f"{MANAGE}settings/").text


def test_a_bad_name_is_shown_and_not_saved(admin, mercury):
    response = admin.post(f"{MANAGE}settings/", SETTINGS | {"name": "a/b"})
    assert "errorlist" in response.text
    assert Collection.objects.get().name == "mercury"


def test_chosen_documents_are_deleted_after_a_confirmation(admin, mercury):
    address = f"{MANAGE}documents/delete/?key=1&key=2&key=x"
    assert "Delete 2 documents" in admin.get(address).text
    assert len(stored(mercury)) == 240
    admin.post(address)
    assert found(mercury) == stored(mercury) == list(range(3, 241))


def test_choosing_nothing_deletes_nothing(admin, mercury):
    admin.post(f"{MANAGE}documents/delete/")
    assert len(stored(mercury)) == 240


def test_deleting_what_was_found_spares_what_came_since(admin, mercury, load):
    assert admin.get(f"{MANAGE}documents/?find=venus").context["page"].paginator.count == 10
    load([{"id": "new", "title": "Venus again"}], "mercury")
    admin.post(f"{MANAGE}documents/delete/?all=1&find=venus", {"until": 240})
    assert found(mercury, "venus") == [241]


def test_a_file_can_be_deleted(admin, mercury):
    storing.store(mercury, [ingest.Record("extra.csv", "row 1", "x", "", "An otter")])
    source = mercury.sources.get(name="extra.csv")
    admin.post(f"{MANAGE}documents/delete/?all=1&source={source.pk}")
    assert (len(found(mercury)), mercury.sources.count()) == (240, 1)


@pytest.mark.parametrize("choice", ["source={}", "find=first.csv"])
def test_deleting_a_file_spares_what_another_file_has(admin, docs, choice):
    for source, ids in [("first.csv", "12"), ("second.csv", "2")]:
        storing.store(docs, [ingest.Record(source, "row", id_, "", "An otter") for id_ in ids])
    listed = admin.get("/c/docs/manage/documents/").context["sources"]
    assert [(source.name, source.size) for source in listed] == [
        ("first.csv", 2),
        ("second.csv", 1),
    ]
    address = f"/c/docs/manage/documents/delete/?all=1&{choice.format(listed[0].pk)}"
    question = admin.get(address).text
    assert "Delete 1 document for good?" in question and "1 document will stay" in question
    admin.post(address)
    assert (found(docs), docs.sources.get().name) == ([2], "second.csv")


def test_a_name_that_differs_only_in_case_is_refused(admin, docs):
    assert (
        "Another collection has this name"
        in admin.post("/new/", {"name": "DOCS", "access": "public"}).text
    )


@pytest.mark.parametrize("query", ["source=x", f"source={10**30}", "find=%00", "page=-1"])
def test_odd_addresses_get_an_answer(admin, mercury, query):
    assert admin.get(f"{MANAGE}documents/?{query}").status_code in (200, 400)


def test_deleting_a_collection_takes_its_name(admin, mercury):
    assert "Nothing was deleted" in admin.post(f"{MANAGE}delete/", {"confirmation": "no"}).text
    assert has_index(mercury)
    admin.post(f"{MANAGE}delete/", {"confirmation": "mercury"})
    assert not (Collection.objects.exists() or Document.objects.exists())
    assert not has_index(mercury)


def test_an_export_loads_back_the_same(admin, mercury, load, tmp_path):
    load([{"text": "No id,\u2028 and =1+1 in 北京", "tags": ["a", "b"]}], "mercury")
    path = tmp_path / "export.jsonl"
    path.write_bytes(b"".join(admin.get(f"{MANAGE}export.jsonl").streaming_content))
    assert storing.store(mercury, ingest.read(path)).unchanged == 241
    copy = collections.create("copy")
    assert storing.store(copy, ingest.read(path)).added == 241
    assert copy.field_types == mercury.field_types


def test_readers_see_progress_but_no_file_names(client, mercury):
    job = queue.enqueue(mercury, "load", paths=["/secret/a.csv"])
    mercury.jobs.update(error="/secret/a.csv cannot be read.")
    page = client.get("/c/mercury/progress/").text
    assert "Waiting to try again" in page
    assert "secret" not in page and "Cancel" not in page
    queue.cancel(job)
    assert client.get("/c/mercury/progress/").headers["HX-Refresh"] == "true"


@pytest.mark.parametrize(
    "page", ["", "upload/", "settings/", "rebuild/", "delete/", "documents/delete/", "export.jsonl"]
)
def test_a_reader_cannot_manage(client, reader, docs, page):
    client.force_login(reader)
    assert client.post(f"/c/docs/manage/{page}").status_code == 403


class TestAdmin:
    ROOT = "/admin/searchui/"

    def test_every_page_opens(self, admin_client, mercury):
        job = queue.run_now(mercury, "index")
        objects = {"collection": mercury, "document": mercury.documents.first(), "job": job}
        for model, each in objects.items():
            for page in ("", "?q=venus", f"{each.pk}/change/"):
                assert admin_client.get(f"{self.ROOT}{model}/{page}").status_code == 200

    def test_add(self, admin_client):
        admin_client.post(f"{self.ROOT}collection/add/", SETTINGS)
        assert Collection.objects.get().name == "mercury"

    def test_a_new_language_reaches_the_index(self, admin_client, load):
        docs = load([{"text": "Los niños cantaban"}])
        admin_client.post(f"{self.ROOT}collection/{docs.pk}/change/", SETTINGS | {"language": "es"})
        work()
        assert found(docs, "cantar") == [1]

    def test_deletes_reach_the_index(
        self, admin_client, mercury, django_capture_on_commit_callbacks
    ):
        first, second = mercury.documents.order_by("key")[:2]
        chosen = {"action": "delete_selected", "_selected_action": first.pk, "post": "yes"}
        admin_client.post(f"{self.ROOT}document/", chosen)
        with django_capture_on_commit_callbacks(execute=True):
            admin_client.post(f"{self.ROOT}document/{second.pk}/delete/", {"post": "yes"})
        assert found(mercury) == list(range(3, 241))

        with django_capture_on_commit_callbacks(execute=True):
            admin_client.post(f"{self.ROOT}collection/{mercury.pk}/delete/", {"post": "yes"})
        assert not (Collection.objects.exists() or has_index(mercury))
