import pytest

from searchui import ingest
from searchui.jobs import queue
from searchui.loading import editing, storing
from tests.searchui.api.calls import refusal, send

BASE = "/api/collections/docs"
DOCUMENTS = f"{BASE}/documents"


@pytest.fixture
def docs(load):
    return load([])


def found(client, query):
    return [result["id"] for result in client.get(f"{BASE}/search", {"q": query}).json()["results"]]


def from_file(collection, source, **mapping):
    return storing.store(collection, [ingest.record_from_mapping(mapping, source, "line 1")])


def test_ids_that_look_alike_stay_apart(as_staff, docs):
    ids = ["2", "2.0", "007", "7", "1.10", "1.1"]
    for id_ in ids:
        send(as_staff, DOCUMENTS, {"documents": [{"id": id_, "text": "walrus"}]})
    assert send(as_staff, f"{DOCUMENTS}/python-3.0", {"text": "walrus"}, "PUT").json()["added"] == 1
    assert send(as_staff, DOCUMENTS, {"documents": [{"id": "2 ", "text": "a"}]}).status_code == 400
    assert found(as_staff, "walrus") == [*ids, "python-3.0"]


def test_each_change_is_searchable_when_the_call_returns(as_staff, docs):
    batch = [{"id": "a/é 1", "text": "walrus"}, {"id": 2, "text": "narwhal"}]
    answer = send(as_staff, DOCUMENTS, {"documents": batch})
    assert answer.json() == {"added": 2, "updated": 0, "unchanged": 0, "notes": [], "job": None}
    assert found(as_staff, "walrus") == ["a/é 1"]

    assert send(as_staff, f"{DOCUMENTS}/a/é 1", {"text": "beluga"}, "PUT").json()["updated"] == 1
    assert (found(as_staff, "walrus"), found(as_staff, "beluga")) == ([], ["a/é 1"])

    assert as_staff.delete(f"{DOCUMENTS}/2").status_code == 204
    assert as_staff.get(f"{BASE}/search?q=narwhal").json()["total"] == 0
    assert refusal(as_staff.delete(f"{DOCUMENTS}/2")) == (404, None)
    assert refusal(as_staff.get(f"{DOCUMENTS}/2")) == (404, None)


def test_a_document_that_was_read_can_be_sent_back(as_staff, docs):
    sent = {"title": "T", "date": "2020-03-04", "url": "https://example.org/", "tags": ["x", "y"]}
    send(as_staff, f"{DOCUMENTS}/a", {**sent, "key": "C major"}, "PUT")
    read = as_staff.get(f"{DOCUMENTS}/a").json()
    fields = {"tags": sent.pop("tags"), "key": "C major"}
    added = {"id": "a", "key": 1, "text": "", "date_precision": "day"}
    assert read == {**sent, **added, "fields": fields}
    assert send(as_staff, f"{DOCUMENTS}/a", read, "PUT").json()["unchanged"] == 1
    assert refusal(send(as_staff, f"{DOCUMENTS}/b", read, "PUT")) == (400, "id")
    assert refusal(send(as_staff, f"{DOCUMENTS}/%20a", sent, "PUT")) == (400, "body")


def test_a_large_batch_is_indexed_by_a_job(as_staff, docs):
    batch = [{"id": n, "text": f"walrus w{n}"} for n in range(editing.INDEXED_AT_ONCE + 1)]
    answer = send(as_staff, f"{DOCUMENTS}?terms=false", {"documents": batch})
    assert (answer.status_code, answer.json()["added"]) == (202, len(batch))
    assert queue.run_next()
    assert as_staff.get(f"{BASE}/jobs/{answer.json()['job']['id']}").json()["state"] == "done"
    assert found(as_staff, "w2000") == ["2000"]
    assert not queue.run_next()


def test_a_change_queues_a_new_term_tree(as_staff, docs):
    for text in ("one", "two"):
        send(as_staff, DOCUMENTS, {"documents": [{"text": text}]})
    assert [job.kind for job in docs.jobs.all()] == ["update"]


@pytest.mark.parametrize(
    "bad",
    [
        *({}, {"id": "x"}, "text", {"text": "x", "id": "i" * 501}),
        *({"text": "x", "date": date} for date in ("2024-13-45", "01/02/2024")),
    ],
)
def test_one_bad_document_is_named_and_nothing_is_stored(as_staff, docs, bad):
    response = send(as_staff, DOCUMENTS, {"documents": [{"text": "fine"}, bad]})
    assert refusal(response) == (400, "documents.1")
    assert not docs.documents.exists()


def test_a_batch_may_have_an_id_only_once(as_staff, docs):
    batch = [{"id": "1", "text": "one"}, {"text": "two"}, {"text": "three"}, {"id": 1, "text": "x"}]
    assert refusal(send(as_staff, DOCUMENTS, {"documents": batch})) == (400, "documents.3.id")


def test_a_bare_list_is_refused_in_plain_words(as_staff, docs):
    assert send(as_staff, DOCUMENTS, []).json()["message"] == "body: Input should be a JSON object."


def test_a_document_that_two_files_have_is_replaced_whole(as_staff, docs):
    for source in ("a.csv", "b.csv"):
        from_file(docs, source, id="1", text="old")
    send(as_staff, f"{DOCUMENTS}/1", {"text": "new"}, "PUT")
    assert as_staff.get(f"{DOCUMENTS}/1").json()["text"] == "new"


def test_an_id_replaces_a_files_document_unless_a_source_is_named(as_staff, docs):
    from_file(docs, "/files/a.csv", id="1", text="old")
    batch = {"documents": [{"id": "1", "text": "new"}]}
    assert send(as_staff, DOCUMENTS, batch).json()["updated"] == 1
    other = send(as_staff, DOCUMENTS, {"documents": [{"id": "1", "text": "x"}], "source": "crm"})
    assert other.json()["added"] == 1
    assert other.json()["notes"][0]["place"] == "documents.0"


def test_a_replaced_document_still_belongs_to_its_file(as_staff, docs):
    from_file(docs, "/files/a.csv", id="1", text="old")
    send(as_staff, f"{DOCUMENTS}/1", {"text": "new"}, "PUT")
    assert from_file(docs, "/files/a.csv", id="1", text="newer").updated == 1
    assert "/files" not in as_staff.get(DOCUMENTS).text


def test_documents_that_share_an_id_are_told_apart_by_key(as_staff, docs):
    for source in ("a.csv", "b.csv"):
        from_file(docs, source, id="1", text=source)
    for method in ("GET", "PUT", "DELETE"):
        assert refusal(send(as_staff, f"{DOCUMENTS}/1", {"text": "x"}, method)) == (409, "id")
    first, second = as_staff.get(f"{DOCUMENTS}?id=1").json()["documents"]
    assert as_staff.delete(f"{DOCUMENTS}?key={first['key']}&id=none").json() == {"deleted": 1}
    assert as_staff.get(f"{DOCUMENTS}/1").json() == second


def test_deleting_needs_a_choice(as_staff, load):
    docs = load([{"text": "kept"}])
    assert refusal(as_staff.delete(f"{DOCUMENTS}/")) == (400, "id")
    assert docs.documents.exists()


def test_paging_gives_every_document_once(client, load):
    load([{"id": n, "text": f"text {n}"} for n in range(6)])
    pages, after = [], 0
    while after is not None:
        page = client.get(DOCUMENTS, {"limit": 3, "after": after}).json()
        pages.append([document["id"] for document in page["documents"]])
        after = page["next"]
    assert pages == [["0", "1", "2"], ["3", "4", "5"]]
