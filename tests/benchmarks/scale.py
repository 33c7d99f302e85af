"""The embedded stores against OpenSearch and PostgreSQL, all on this machine, one after the other.

SCALE_DOCUMENTS sets the size of the collection, and SCALE_TOOLS names the servers' environment.
Times are wall time over loopback HTTP. Term trees, which cost the same on both, are left out.
"""

import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote_plus

import psutil

from tests.benchmarks.inputs import (
    common_words,
    corpus_path,
    cranfield_topics,
    draw_queries,
    read_corpus,
)
from tests.benchmarks.measures import ndcg, table
from tests.benchmarks.pages import PAGE, Client
from tests.running import Site
from tests.scale import servers

JAVA_OPTIONS = "-Xms2g -Xmx2g"
LOAD_OPTIONS = ("--public", "--no-terms")
CLIENTS, BUSY_SEARCHES = 8, 300
WARM_UP_SEARCHES = 200  # Java compiles as it runs


def run(data: Path, carrot2: str | None) -> None:
    if not (tools := servers.find_tools()):
        print(f"Skipped. {servers.ADVICE}")
        return
    size = int(os.environ.get("SCALE_DOCUMENTS", "1_000_000"))
    articles = read_corpus(data, "simplewiki")
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.jsonl")
        with corpus.open("w") as lines:
            lines.writelines(json.dumps(record) + "\n" for record in made_from(articles, size))

        def measure(name, backends=(), **stores):
            site = Site(Path(folder, name), TERMGROVE_RATE_LIMIT="0", **stores)
            figures = loading(site, corpus, size, backends)
            site.run("load", "cranfield", corpus_path(data, "cranfield"), *LOAD_OPTIONS)
            with site.serving():
                return figures | searching(site, articles, backends) | ranking(site, data)

        embedded = measure("embedded")
        with servers.running(tools, JAVA_OPTIONS) as started:
            served = measure("served", started, **started.new_site())
    table(
        [f"{size:,} documents", "Whoosh and SQLite", "OpenSearch and PostgreSQL"],
        [[name, embedded.get(name, ""), figure] for name, figure in served.items()],
    )


def made_from(articles, size):
    """Yield the articles, and then blends of two, since copies would be categorised as one."""
    chance = random.Random(9)
    for number in range(size):
        article = articles[number % len(articles)]
        text = article["text"]
        if number >= len(articles):
            sentences = f"{text} {chance.choice(articles)['text']}".split(". ")
            text = ". ".join(chance.sample(sentences, (len(sentences) + 1) // 2))
        yield {"id": str(number), "title": article["title"], "text": text}


def megabytes(process):
    """Count the process and its children, and what they share once. Mapped files count."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += each.memory_full_info().pss
    return total / 2**20


def watched(processes, work):
    """Do the work, and return its seconds and the peak memory of each named process."""
    peaks, start = dict.fromkeys(processes, 0.0), time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        ended = pool.submit(lambda: (work(), time.perf_counter())[1])
        while not ended.done():
            peaks = {name: max(peaks[name], megabytes(each)) for name, each in processes.items()}
            time.sleep(0.5)
    return ended.result() - start, peaks


def processes_of(process, backends):
    named = {type(server).__name__: server.process for server in backends}
    return {"Termgrove": psutil.Process(process.pid), **named}


def loading(site, corpus, size, backends):
    site.load("warm-up", [{"text": "Migrates and compiles."}], *LOAD_OPTIONS)
    streams, began = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}, {}
    loader, start = (
        site.start("load", "wiki", corpus, *LOAD_OPTIONS, **streams),
        time.perf_counter(),
    )

    def follow():
        began.update((step.rstrip(".\n"), time.perf_counter() - start) for step in loader.stderr)

    seconds, peaks = watched(processes_of(loader, backends), follow)
    assert loader.wait() == 0
    searchable = began["Learning the vocabulary"]
    folders = [site.data, *(server.folder / "data" for server in backends)]
    disk = sum(path.stat().st_size for folder in folders for path in folder.rglob("*"))
    return {
        "Stored and indexed, documents/s": f"{size / searchable:,.0f}",
        "Then the vocabulary, topics and map, s": f"{seconds - searchable:,.0f}",
        **{f"Load, peak MB of {name}": f"{peak:,.0f}" for name, peak in peaks.items()},
        "Disk, MB": f"{disk / 2**20:,.0f}",
    }


def searching(site, articles, backends):
    """No query is asked twice, so no cache holds its answer."""
    drawn = draw_queries(articles)
    timed_words = {query for queries in drawn.values() for query in queries}
    words = common_words([article["title"] for article in articles], 1500, seed=3)
    words = iter([word for word in words if word not in timed_words])

    def some(count):
        return [next(words) for _ in range(count)]

    def pages(queries):
        return [f"{PAGE}?q={quote_plus(query)}" for query in queries]

    def ask_all(addresses):
        return list(map(Client(site).milliseconds, addresses))

    kinds = {kind: pages(queries) for kind, queries in drawn.items()} | {
        "Prefixes": pages(dict.fromkeys(f"{word[:4]}*" for word in some(20))),
        "Misspelt words": pages(f"{word[:2]}q{word[2:]}" for word in some(20)),
        "Questions": pages("what is the {} of {} and {}".format(*some(3)) for _ in range(20)),
        "Completions": list({f"{PAGE}complete?q={word[:3]}" for word in some(20)}),
    }
    ask_all(pages(some(WARM_UP_SEARCHES)))
    figures = {}
    for kind, addresses in kinds.items():
        times = ask_all(addresses)
        figures[f"{kind}, median ms (worst)"] = (
            f"{statistics.median(times):,.0f} ({max(times):,.0f})"
        )

    shares = [pages(some(BUSY_SEARCHES // CLIENTS)) for _ in range(CLIENTS)]
    with ThreadPoolExecutor(CLIENTS) as pool:
        seconds, peaks = watched(
            processes_of(site.server, backends), lambda: list(pool.map(ask_all, shares))
        )
    figures[f"Pages/s for {CLIENTS} clients"] = f"{sum(map(len, shares)) / seconds:.0f}"
    return figures | {f"Serving, peak MB of {name}": f"{mb:,.0f}" for name, mb in peaks.items()}


def ranking(site, data):
    def ids(query):
        found = site.get(f"/api/collections/cranfield/search?limit=10&q={quote_plus(query)}")
        return [result["id"] for result in json.loads(found)["results"]]

    scores = [ndcg(ids(topic["query"]), topic["judgments"]) for topic in cranfield_topics(data)]
    return {"Cranfield nDCG@10": f"{statistics.mean(scores):.3f}"}
