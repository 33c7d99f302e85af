"""A result shows its best passage, is categorised by it, and opens at it."""

import random
import re
import tracemalloc
from html import unescape

import pytest
from django.db import connection

from clustering import Options
from searchui.derived import indexing
from searchui.index.outline import PASSAGE_LENGTH, cut_passages
from searchui.index.searching import Matches
from searchui.ingest import record_from_mapping
from searchui.jobs import queue
from searchui.loading import storing
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource
from tests.tickets import tickets

FILLER = "Nothing of note happens in this sentence. " * 10 + "\n\n"
MANUAL = (
    "Copyright 1999. All rights reserved.\n\n"
    "1 Kilns . . . . . . . 2\n2 Firing glazes . . . . . . . 3\n3 Glazes in use . . . . 9\n\f\n"
    f"# Kilns\n\n{FILLER * 120}\f\nA glaze is mentioned in passing. {FILLER * 3}"
    "# Firing\n\nA glaze melts, and a thick glaze runs.\n\n- wear gloves\n- open <the> vent\n\n"
    f"    cone = 6\n\nheat\thours\n\n{FILLER * 60}"
)


@pytest.fixture(params=["kept", "read"])
def either_way(request, monkeypatch):
    """An engine may keep passages, and otherwise the texts are read."""
    if request.param == "read":
        monkeypatch.setattr(Matches, "kept_passages", lambda *_: {})


def results(collection, text, limit=200):
    found = StoredSource(collection).search(Question(text, limit))
    return found.read(found.keys)


def test_a_result_shows_its_best_passage_with_its_heading_and_page(client, load, either_way):
    load([{"title": "Pottery", "text": MANUAL}])
    [found] = client.get("/api/collections/docs/search", {"q": "glaze"}).json()["results"]
    assert found["snippet"].startswith("A glaze melts")
    assert (found["heading"], found["page"]) == ("Firing", 3)
    assert "Firing · page 3" in client.get("/c/docs/", {"q": "glaze"}).text


@pytest.mark.parametrize(
    "contents",
    [
        "1 Kilns . . . . 2\n2 Slip casting . . . . 3\n3 Slip and tools . . . . 9",
        "1.1. Kilns\n1.2. Slip casting\n1.3. Tools",
        "- Kilns\n- Slip casting\n- Tools",
        "# Contents\n\nKilns, Slip casting, Tools",
    ],
)
def test_a_table_of_contents_is_not_the_best_passage(load, contents):
    text = f"{contents}\n\n# Kilns\n\nHot.\n\n# Slip casting\n\nPour it in.\n\n# Tools\n\nFew."
    [found] = results(load([{"text": text}]), "slip casting")
    assert (found.heading.text, found.snippet.text) == ("Slip casting", "Slip casting: Pour it in.")


def test_the_index_and_the_text_give_the_same_passages(load, monkeypatch):
    chance = random.Random(3)
    pieces = ["fox ", "red ", "e-mail ", "hen. ", "Ōx ", "\n\n# Red\n\n", "\n\f\n", *[FILLER] * 2]
    for batch in range(5):  # enough segments for a merge
        texts = ["".join(chance.choices(pieces, k=40)).strip() for _ in range(6)]
        collection = load(
            [{"id": f"d{batch * 4 + n}", "title": t[:30], "text": t} for n, t in enumerate(texts)]
        )

    def shown():
        queries = ("fox", "red fox", '"red hen"', "ox OR hen", "email", "")
        return [
            [(r.title, r.heading, r.page, r.snippet) for r in results(collection, q)]
            for q in queries
        ]

    kept = shown()
    monkeypatch.setattr(Matches, "kept_passages", lambda *_: {})
    assert shown() == kept


def test_passages_cover_any_text():
    chance = random.Random(1)
    pieces = ["a ", "x" * 700, "# H", "\n", "\n\n", "\f", ". ", "#"]
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=12))
        passages = [cut.passage for cut in cut_passages(text)]
        assert "".join(text[each.start : each.end] for each in passages) == text
        assert max(len(each.text) for each in passages) <= PASSAGE_LENGTH


def test_a_replaced_text_is_not_shown_from_an_index_that_is_behind(load):
    collection = load([{"id": "a", "text": f"{FILLER * 4}A secret fox."}])
    storing.store(collection, [record_from_mapping({"id": "a", "text": "A plain fox."})])
    collection.refresh_from_db()
    assert not indexing.is_current(collection)
    assert results(collection, "fox")[0].snippet.text == "A plain fox."


def test_a_long_document_is_categorised_by_its_passage(load, either_way):
    collection = load([{"title": "Book", "text": f"{FILLER * 9}# Dens\n\nThe fox digs."}])
    found = StoredSource(collection).search(Question("fox"))
    analysis = found.leads(found.keys).analysis
    assert analysis.documents == [("Book", "Dens\n\nThe fox digs.")]
    assert len(analysis.words) == 5


def test_a_phrase_is_marked_however_deep_it_lies(client, load, either_way):
    collection = load([{"text": f"{FILLER * 1300}The red fox hides."}])
    assert ("red fox", "match") in results(collection, '"red fox"')[0].snippet
    page = client.get("/c/docs/d/1/", {"q": '"red fox"'}).text
    assert "autofocus>red fox</mark>" in page
    assert len(page) < 70_000


def test_memory_follows_what_is_shown(load, either_way):
    collection = load([{"text": f"{n} fox. {FILLER * 230}"} for n in range(60)])

    def peak(limit):
        tracemalloc.start()
        results(collection, "fox", limit)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(60) - peak(30) < 30 * 100_000 / 3


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps long texts apart")
def test_the_text_is_the_last_column(db):
    """SQLite walks through all of a long value to reach the columns after it."""
    columns = connection.introspection.get_table_description(
        connection.cursor(), "searchui_document"
    )
    assert columns[-1].name == "text"


def test_a_document_opens_at_the_match_and_keeps_its_form(client, load):
    load([{"title": "Pottery", "text": MANUAL, "tags": "Glazes"}])
    page = client.get("/c/docs/d/1/", {"q": "glaze"}).text
    assert re.search(r"<h2>Firing</h2>\s*<p>A <mark[^>]* autofocus>glaze</mark> melts", page)
    assert "<ul><li>wear gloves</li><li>open &lt;the&gt; vent</li></ul>" in page
    assert ">cone = 6</pre>" in page
    assert "<tr><td>heat</td><td>hours</td></tr>" in page
    assert ">Page 3</p>" in page
    assert "<dd><mark>Glazes</mark></dd>" in page
    assert "Match 4 of 5" in page
    assert "Copyright" not in page


def test_matches_and_parts_lead_through_the_whole_document(client, load):
    load([{"title": "Pottery", "text": MANUAL}])

    def follow(page, words):
        address = re.search(rf'href="([^"]*)">{words}<', page)
        return address and client.get(f"/c/docs/d/1/{unescape(address[1])}").text

    last = client.get("/c/docs/d/1/", {"q": "glaze", "match": 99}).text
    assert "Match 5 of 5" in last
    first = follow(last, "Next match")
    assert "Match 1 of 5" in first
    assert 'href="/c/docs/?q=glaze">Results for' in first
    page, sentences = first, 0
    while page:
        page, sentences = follow(page, "Read on"), sentences + page.count("Nothing of note")
    assert sentences == MANUAL.count("Nothing of note")
    assert client.get("/c/docs/d/1/", {"part": "-x", "match": "9" * 5000}).status_code == 200


def test_a_far_passage_gets_its_vector_from_the_words_that_the_collection_knows(load, model):
    opening = f"My parcel never arrived.\n\n{FILLER * 12}"
    books = [
        {"id": "known", "text": f"{opening}# Kiosk\n\nReset a password that has expired."},
        {"id": "unknown", "text": f"{opening}# Kiosk\n\nQuasars outshine their galaxies."},
    ]
    collection = load(tickets() + books, model=model.name)
    queue.run_now(collection, "update")
    collection.refresh_from_db()
    found = StoredSource(collection).search(Question("kiosk OR password OR parcel"))
    leads = found.leads(found.keys)
    ids = [result.id for result in found.read(leads.keys)]
    vectors = dict(zip(ids, found.evidence(leads, Options())["embeddings"], strict=True))
    assert len(leads.far) == 2
    assert vectors["known"] @ vectors["password0"] > vectors["known"] @ vectors["parcel0"]
    assert not vectors["unknown"].any()
