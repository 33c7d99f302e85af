"""The default model: who gets it, its download, and what it does for a search."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.urls import reverse

from clustering.embeddings import DEFAULT_MODEL, ModelError
from clustering.meaning import download, minilm
from searchui.derived import embedding, vectors, vocabulary
from searchui.jobs import queue
from searchui.loading import collections
from searchui.models.embeddings import StoredVocabulary
from tests.running import Site, free_port
from tests.tickets import tickets

FILES = {file.path: download.local_path(file) for file in (minilm.TOKENIZER, minilm.WEIGHTS)}


@contextmanager
def hub(change=lambda content: content):
    """Serve the real files on loopback. Yields its address and the requests that it has had."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            content = FILES[self.path.split("/", 5)[-1]].read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(change(content))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


@pytest.fixture
def fetch_from(model, monkeypatch, tmp_path):
    def fetch_from(address):
        for name, value in (
            ("ENDPOINT", address),
            ("HF_HOME", tmp_path),
            ("HF_HUB_OFFLINE", False),
        ):
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        minilm.fetch(lambda *_: None)

    return fetch_from


@pytest.fixture
def support(load, model):
    collection = load(tickets(), model=model.name)
    queue.run_now(collection, "update", terms=False, topics=False)
    return collection


def labels_of(client, query="my"):
    answer = client.get("/api/collections/docs/search", {"q": query}).json()
    return [category["labels"][0] for category in answer["clusters"]]


@pytest.mark.parametrize(
    ("change", "reason"),
    [(lambda whole: whole[:999], "cut short"), (lambda whole: whole[::-1], "other contents")],
)
def test_a_bad_download_leaves_no_file(fetch_from, tmp_path, change, reason):
    with hub(change) as (address, _), pytest.raises(ModelError, match=reason):
        fetch_from(address)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_silent_network_is_given_up_on(fetch_from, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.1)
    over = threading.Event()
    with hub(lambda whole: over.wait(30) and b"") as (address, _):
        with pytest.raises(ModelError, match="timed out"):
            fetch_from(address)
        over.set()


def test_only_a_file_with_the_wrong_hash_is_downloaded_again(fetch_from):
    with hub() as (address, requests):
        fetch_from(address)
        download.local_path(minilm.TOKENIZER).write_text("{}")
        fetch_from(address)
    assert [path.rpartition("/")[2] for path in requests[2:]] == ["tokenizer.json"]


def test_a_load_works_without_a_network_and_the_next_gets_the_model(model, tmp_path):
    def site(address):
        hugging_face = {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "0"}
        return Site(tmp_path, TERMGROVE_MODEL="", **hugging_face)

    offline = site(f"http://127.0.0.1:{free_port()}").load("docs", tickets(), "--no-terms")
    assert "cannot be reached" in offline.stderr
    assert "160 added" in offline.stdout
    with hub() as (address, requests):
        online = site(address)
        assert "23 MB, once" in online.load("docs", tickets(), "--no-terms").stderr
        results = [row["text"] for row in tickets()]
        (tmp_path / "list.jsonl").write_text(json.dumps({"results": results}))
        listed = json.loads(online.run("cluster", "list.jsonl", "--collection", "docs").stdout)
    assert "payment declined" in [category["labels"][0] for category in listed["clusters"]]
    assert len(requests) == 2


@pytest.mark.parametrize(
    ("variable", "given", "expected"),
    [
        ("", {}, DEFAULT_MODEL),
        ("", {"language": "de"}, ""),
        ("", {"model": ""}, ""),
        ("none", {}, ""),
        ("own/model", {}, "own/model"),
    ],
)
def test_new_english_collections_get_the_model(db, settings, variable, given, expected):
    settings.MODEL = variable
    assert collections.create("docs", **given).model == expected


def test_the_default_follows_the_language(db, settings):
    settings.MODEL = ""
    collection = collections.create("docs")
    assert collections.update(collection, language="de").model == ""
    assert collections.update(collection, language="en").model == DEFAULT_MODEL


def test_an_older_collection_keeps_its_setting_and_is_offered_the_model(
    mercury, client, staff, settings
):
    settings.MODEL, page = "", reverse("manage-settings", args=["mercury"])
    assert collections.update(mercury, title="Mercury").model == ""
    client.force_login(staff)
    assert 'name="use_model"' in client.get(page).text
    assert 'name="use_model"' not in client.post(page, {"use_model": ""}, follow=True).text
    assert queue.active_job(mercury).kind == "update"


def test_staff_see_what_is_muted_and_overrule_it(support, client, staff):
    client.force_login(staff)
    page = reverse("manage-settings", args=["docs"])
    assert "zorbmail" in client.get(page).text
    collections.update(support, kept_words="Zorbmail")
    assert "zorbmail" not in vocabulary.vocabulary_of(support).muted


def test_a_search_is_labelled_by_meaning_and_a_damaged_vocabulary_heals(support, client):
    StoredVocabulary.objects.update(data=b"damaged")
    vocabulary._load.cache_clear()
    assert "payment declined" not in labels_of(client)
    while queue.run_next():
        pass
    assert "payment declined" in labels_of(client)


def test_a_large_collection_embeds_only_a_sample(load, model, client, monkeypatch):
    monkeypatch.setattr(embedding, "MAX_WORK", 4000)
    collection, totals = load(tickets(), model=model.name), {}
    embedding.update(collection, lambda stage, done, total: totals.update({stage: total}))
    assert totals["Embedding a sample"] < 80 < totals["Embedding the documents"]
    vocabulary.update(collection)
    assert "payment declined" in labels_of(client)

    collection = load([{"id": "late", "text": "The courier lost my parcel"}])
    embedding.update(collection)
    [(keys, stored)] = vectors.in_batches(collection)
    late = vectors.of_documents(collection, keys[-1:].tolist())[0]
    assert (stored[:-1] @ late).argmax() // 40 == 2
