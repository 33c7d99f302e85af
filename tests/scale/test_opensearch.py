"""What OpenSearch needs beyond the contract in tests/searchui/index."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from opensearchpy import TransportError

from searchui.errors import Unavailable, UserError
from searchui.index.batch import Entry
from searchui.index.engine import NoIndexError, Stamp
from searchui.index.fields import Field
from searchui.index.opensearch import cluster
from searchui.index.opensearch import writer as writer_module
from searchui.index.planner import MAX_WORDS
from searchui.index.planning import plan
from searchui.index.stream import Stream
from searchui.index.tree import EVERYTHING, AnyOf, Phrase
from searchui.index.whoosh import WhooshEngine
from searchui.jobs import queue
from searchui.operations import stores
from tests.corpus import write_jsonl
from tests.searchui.index.conftest import engine, index  # noqa: F401
from tests.searchui.index.indexes import STAMP, Index
from tests.searchui.index.test_whoosh import random_query, words
from tests.searchui.loading.helpers import found

# ruff: noqa: F811


@pytest.fixture
def embedded(tmp_path):
    return Index(WhooshEngine(tmp_path / "index"))


def indexes_of(engine):
    return list(stores.opensearch().ask(f"/{engine.alias}-*/_alias"))


def scores(index, query):
    hits = index.engine.reader().search(query, 999)
    return dict(zip(hits.keys, hits.scores, strict=True))


@pytest.mark.parametrize("seed", range(2))
def test_both_engines_score_alike_through_updates_and_deletions(index, embedded, seed):
    chance, matched = random.Random(seed), 0
    for _ in range(6):
        entries = [
            Entry(key, words(chance, 3), words(chance, 9), fields={"tags": [words(chance, 2)]})
            for key in chance.sample(range(40), 12)
        ]
        deleted = chance.sample(range(40), 4)
        for each in (index, embedded):
            each.configure(n="number", tags="keyword")
            each.write(*entries, delete=deleted)
        for _ in range(15):
            text = random_query(chance).replace("W-x*", "W-2*")
            asked = plan(text, index.profile, index.engine.reader())
            assert asked == plan(text, index.profile, embedded.engine.reader())
            for query in filter(None, (asked.strict, asked.relaxed)):
                expected = scores(embedded, query)
                assert scores(index, query) == pytest.approx(expected, 1e-4), text
                matched += bool(expected)
    assert matched > 40


def test_a_repeated_clause_scores_twice(index, embedded):
    """Lucene would merge the two and add up their boosts."""
    twice = AnyOf((Phrase(Field.TEXT, ("fox",)),) * 2)
    for each in (index, embedded):
        each.write("red fox", "fox", "dog")
    assert scores(index, twice) == pytest.approx(scores(embedded, twice), 1e-4)


def test_the_largest_queries_are_answered(index, embedded):
    vocabulary = [f"w{a}{b}{c}x" for a in "bcd" for b in "bcdfghjklmnpq" for c in "bcdfghjklmnpq"]
    vocabulary = vocabulary[:480]
    entries = [Entry(key, word, f"{word} fox") for key, word in enumerate(vocabulary)]
    longest = " ".join(vocabulary[:MAX_WORDS])
    for each in (index, embedded):
        each.write(*entries)
    assert index.found(longest) == embedded.found(longest) != set()
    others = {"alternatives": vocabulary[:100], "limit": 999}
    assert index.found("wbbbx wcccx", **others) == embedded.found("wbbbx wcccx", **others)
    assert len(index.found("title:wb* OR title:wc* OR title:wd*", limit=999)) == 480


def test_a_query_beyond_the_clusters_limit_gets_a_message(index):
    index.write("fox")
    wide = AnyOf(tuple(Phrase(Field.TEXT, (f"w{number}",)) for number in range(1100)))
    with pytest.raises(UserError, match="too many words"):
        index.engine.reader().search(wide, 10)


def test_frequencies_of_a_long_list(index):
    index.write("w7 w399", "w7")
    counts = index.engine.reader().frequencies(Field.FORMS, [f"w{n}" for n in range(400)])
    assert {n: count for n, count in enumerate(counts) if count} == {7: 2, 399: 1}


def test_one_refused_document_among_many_stops_the_commit(index, engine):
    index.write("fox")
    batch = index.batch(*(Entry(key, text="dog") for key in range(1, 4)))
    too_long = Stream(["fine", "x" * 40_000], np.array([0, 1, 0]), np.arange(4))
    with pytest.raises(UserError, match="refused"), engine.writer() as writer:
        writer.add(replace(batch, streams={**batch.streams, Field.VALUES: too_long}))
        writer.commit(Stamp(2, "test"))
    assert engine.reader().stamp == STAMP


def test_a_cluster_that_is_short_of_disk_space_says_so(index, engine, monkeypatch):
    monkeypatch.setattr(cluster, "RETRIES", 1)
    index.write("fox")
    full = {"index.blocks.read_only_allow_delete": True}  # what its disk watermark sets
    stores.opensearch().request("PUT", f"/{engine.alias}/_settings", full)
    with pytest.raises(Unavailable, match="disk space"):
        index.write(Entry(1, text="dog"))
    assert index.found("") == {0}


def test_an_index_deleted_under_a_writer_is_not_made_again_half_full(index, engine):
    with pytest.raises(Unavailable, match="deleted"), engine.writer() as writer:
        writer.clear()
        stores.opensearch().request("DELETE", f"/{indexes_of(engine)[0]}")
        writer.add(index.batch(Entry(1, text="dog")))
        writer.commit(STAMP)
    assert indexes_of(engine) == []
    with pytest.raises(NoIndexError):
        engine.reader()


def test_changes_keep_their_order_across_requests(index, engine, monkeypatch):
    monkeypatch.setattr(writer_module, "REQUEST_BYTES", 300)
    with engine.writer() as writer:
        writer.clear()
        for word in ("fox", "dog"):
            writer.add(index.batch(*(Entry(key, text=word) for key in range(30))))
        writer.delete(range(10))
        writer.commit(STAMP)
    assert (index.found("fox"), index.found("dog")) == (set(), set(range(10, 30)))


def test_searches_are_whole_throughout_rebuilds_which_leave_one_index(index, engine):
    index.write(*["fox"] * 50)
    done, totals = threading.Event(), set()

    def keep_searching():
        while not done.is_set():
            totals.add(engine.reader().search(EVERYTHING, 1).total)

    with ThreadPoolExecutor() as pool:
        searches = [pool.submit(keep_searching) for _ in range(2)]
        try:
            for _ in range(5):
                index.write(*["fox"] * 50, clear=True)
        finally:
            done.set()
    assert [search.exception() for search in searches] == [None, None]
    assert (totals, len(indexes_of(engine))) == ({50}, 1)


@pytest.fixture
def intercept(monkeypatch):
    """Pass each bulk request's body, and a function that sends it, through a function."""
    transport = stores.opensearch()._client.transport
    perform = transport.perform_request

    def install(change):
        def request(method, url, **options):
            if not url.endswith("_bulk"):
                return perform(method, url, **options)
            body = options.pop("body")
            body = body if isinstance(body, bytes) else body.encode()
            return change(body, lambda body: perform(method, url, body=body, **options))

        monkeypatch.setattr(transport, "perform_request", request)

    return install


def test_only_an_item_that_is_turned_away_is_sent_again(index, intercept):
    sent = []

    def refuse_the_first(body, send):
        lines = body.splitlines(keepends=True)
        sent.append([json.loads(line)["key"] for line in lines[1::2]])
        if len(sent) > 1:
            return send(body)
        refusal = {"index": {"status": 429, "error": {"type": "rejected_execution_exception"}}}
        return {"items": [refusal, *send(b"".join(lines[2:]))["items"]]}

    intercept(refuse_the_first)
    index.write("fox", "fox", "fox")
    assert (sent, index.found("fox")) == ([[0, 1, 2], [0]], {0, 1, 2})


def test_a_text_under_the_cap_goes_whole_and_one_above_is_named(load, intercept, tmp_path):
    def cap(body, send):
        if len(body) > 100_000:
            raise TransportError(413, "", None)
        return send(body)

    intercept(cap)
    texts = {"fits": "выдра " * 7000 + "цапля", "huge": "бобр " * 40_000 + "журавль"}
    path = write_jsonl(tmp_path / "a.jsonl", [{"id": k, "text": v} for k, v in texts.items()])
    docs = load([], language="ru")
    job = queue.run_now(docs, "load", paths=[str(path)], terms=False)
    assert (found(docs, "цапля"), found(docs, "бобр")) == ([1], [2])
    assert [note.place for note in job.notes.all()] == ["id huge"]
