"""Ranking on Cranfield, and search and indexing against stock Whoosh and tantivy.

Times are processor time on one thread. The first run also builds the stock index of simplewiki.
"""

import gc
import importlib.util
import multiprocessing
import os
import re
import statistics
import tempfile
from pathlib import Path

import django

from clustering.embeddings import DEFAULT_MODEL
from tests.benchmarks.inputs import cranfield_topics, draw_queries, read_corpus
from tests.benchmarks.measures import ndcg, table, timed
from tests.benchmarks.stock import StockWhoosh, Tantivy, kept_stock_whoosh

TOP = 200
BOOKS = 300  # of 400,000 characters each
PEERS = [StockWhoosh, Tantivy] if importlib.util.find_spec("tantivy") else [StockWhoosh]


class Termgrove:
    """A collection in a real database, behind the calls that the peers have."""

    name = "Termgrove"

    def __init__(self, name, records, model=""):
        from searchui.ingest import record_from_mapping
        from searchui.loading import collections, storing

        self.collection = collections.create(name, model=model)
        self.storing = timed(storing.store, self.collection, map(record_from_mapping, records))

    def build(self):
        from searchui.derived import embedding, indexing

        indexing.rebuild(self.collection)
        if self.collection.model:
            embedding.update(self.collection)

    def search(self, text, limit):
        from searchui.sources.protocol import Question
        from searchui.sources.stored import StoredSource

        found = StoredSource(self.collection).search(Question(text, limit))
        return [(result.id, result.title, result.snippet) for result in found.read(found.keys)]


def run(data: Path, carrot2: str | None) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # a scratch data folder
    django.setup()
    from searchui.management.base import prepare_database

    prepare_database()
    with tempfile.TemporaryDirectory() as scratch:
        ranking(data, Path(scratch))
        records = read_corpus(data, "simplewiki")
        ours = indexing(records, Path(scratch))
        engines = [ours, kept_stock_whoosh("simplewiki", records)]
        for peer in PEERS[1:]:
            engines.append(peer(Path(scratch, "whole")))
            engines[-1].build(records)
            engines[-1].open()
        read_files(Path(os.environ["TERMGROVE_DATA"]), engines[1].folder, Path(scratch))
        drawn = draw_queries(records)
        searching(engines, drawn)
        books = Termgrove("books", as_books(records))
        books.name = f"Termgrove on {BOOKS} books"
        books.build()
        searching([ours, books], drawn)


def as_books(records):
    """Bind the articles into books, each as a chapter under its title."""
    chapters = [f"# {record['title']}\n\n{record['text']}" for record in records]
    return [
        {"id": f"book-{at}", "title": f"Book {at}", "text": "\n\n".join(chapters[at::BOOKS])}
        for at in range(BOOKS)
    ]


def read_files(*folders):
    """Put every engine's files in the system's cache, so that none is timed waiting for a disk."""
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        path.read_bytes()


def ranking(data, scratch):
    records = read_corpus(data, "cranfield")
    topics = cranfield_topics(data)
    ours, stock = Termgrove("cranfield", records), StockWhoosh(scratch / "cranfield")
    ours.build()
    stock.build(records)

    def quality(search):
        scores = (ndcg([row[0] for row in search(t["query"], 10)], t["judgments"]) for t in topics)
        return f"{statistics.mean(scores):.3f}"

    def stock_search(text, limit):
        return stock.search(text, limit, snippets=False)

    embedded = Termgrove("embedded", records, DEFAULT_MODEL)
    embedded.build()
    rows = [[ours.name, quality(embedded.search)], ["On words alone", quality(ours.search)]]
    for name, any_word in ((stock.name, False), (f"{stock.name} with OR", True)):
        stock.open(any_word)
        rows.append([name, quality(stock_search)])
    table(["Cranfield, queries as written", "nDCG@10"], rows)


def indexing(records, scratch):
    """Compare on every tenth document, which stock Whoosh gets through in reasonable time."""
    tenth = records[::10]
    small, whole = Termgrove("tenth", tenth), Termgrove("whole", records)
    seconds = {peer.name: timed(peer(scratch / peer.name).build, tenth) for peer in PEERS}
    seconds[small.name] = timed(small.build)
    seconds[f"{small.name}, with storing in the database"] = seconds[small.name] + small.storing
    table(
        [f"Indexing {len(tenth):,} documents of simplewiki", "Documents/s", "Times stock"],
        [
            [name, f"{len(tenth) / taken:,.0f}", f"{seconds[StockWhoosh.name] / taken:.1f}"]
            for name, taken in seconds.items()
        ],
    )
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        taken, peak = pool.apply(reindex_apart, [os.environ["TERMGROVE_DATA"]])
    ratio = taken / seconds[small.name]
    table(
        [f"Indexing all {len(records):,}", "Documents/s", "Times a tenth's time", "Peak MB"],
        [[whole.name, f"{len(records) / taken:,.0f}", f"{ratio:.1f}", f"{peak:,.0f}"]],
    )
    return whole


def reindex_apart(folder):
    """Run in a process of its own, whose peak memory is then the indexer's alone."""
    os.environ.update(TERMGROVE_DATA=folder, DJANGO_SETTINGS_MODULE="searchui.settings")
    django.setup()
    from searchui.derived.indexing import rebuild
    from searchui.models import Collection

    rebuild(Collection.objects.get(name="cranfield"))  # loads the compiled loops
    taken = timed(rebuild, Collection.objects.get(name="whole"))
    # ru_maxrss would carry over the parent's peak.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return taken, int(peak[1]) / 1024


def searching(engines, drawn):
    for engine in engines:
        engine.search('"warm up" OR zzz OR warm', TOP)
    rows = []
    gc.freeze()  # or a collection would walk the whole corpus in some engine's time
    for kind, queries in drawn.items():
        ours, *peers = (
            statistics.mean(timed(engine.search, query, TOP) for query in queries)
            for engine in engines
        )
        rows.append([kind, f"{ours * 1e3:.1f}"])
        rows[-1] += [f"{peer * 1e3:.1f} ({peer / ours:.1f}×)" for peer in peers]
    table([f"Top {TOP} with snippets, mean ms", *(engine.name for engine in engines)], rows)
