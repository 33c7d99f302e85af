"""Pages on simplewiki over loopback HTTP, against stock Whoosh plus Lingo, and under load."""

import http.client
import re
import statistics
import subprocess
import tempfile
import threading
import time
from html import unescape
from itertools import chain, cycle
from pathlib import Path
from urllib.parse import quote_plus

import psutil

from tests.benchmarks.carrot2 import Carrot2
from tests.benchmarks.inputs import common_words, corpus_path, draw_queries, read_corpus
from tests.benchmarks.stock import kept_stock_whoosh
from tests.running import Site

CLIENTS, SOAK_SECONDS = 16, 120
PAGE = "/c/wiki/"


class Client:
    """One connection, as a browser keeps."""

    def __init__(self, site):
        self.connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=120)

    def milliseconds(self, address):
        start = time.perf_counter()
        self.connection.request("GET", address)
        response = self.connection.getresponse()
        self.body = response.read()
        elapsed = (time.perf_counter() - start) * 1000
        if response.status != 200:
            raise http.client.HTTPException(f"{response.status} for {address}")
        return elapsed

    def link(self, pattern):
        """Return the first link of the last page that matches."""
        return unescape(re.search(f'href="([^"]*{pattern}[^"#]*)', self.body.decode())[1])


def run(data: Path, carrot2: str | None) -> None:
    records, corpus = read_corpus(data, "simplewiki"), corpus_path(data, "simplewiki")
    queries = draw_queries(records)
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, TERMGROVE_MODEL="", TERMGROVE_RATE_LIMIT="0")
        site.run("load", "wiki", corpus, "--public")
        with site.serving():
            if carrot2:
                with Carrot2(carrot2) as peer:
                    against_peers(site, kept_stock_whoosh("simplewiki", records), peer, queries)
            titles = [record["title"] for record in records]
            asked = set(chain(*queries.values()))
            features(site, [word for word in common_words(titles, 30, seed=1) if word not in asked])
            soak(site, corpus, titles)


def against_peers(site, stock, peer, queries):
    def ours(query):
        client.connection.close()  # the server drops one that waited for the peers
        return client.milliseconds(f"{PAGE}?q={quote_plus(query)}")

    def theirs(query):
        start = time.perf_counter()
        results = stock.search(query, 200)
        searching = (time.perf_counter() - start) * 1000
        documents = [(title, re.sub("<[^>]+>", "", snippet)) for _, title, snippet in results]
        return searching + peer.cluster("Lingo", documents, query)["ms"]

    client = Client(site)
    for number in range(1900, 1940):  # warms both sides on queries that are not timed
        ours(str(number))
        theirs(str(number))
    print("| Top 200, mean ms | The page | Stock Whoosh plus Lingo | Times faster |")
    print("|---|---|---|---|")
    means = {
        kind: [statistics.mean(map(engine, drawn)) for engine in (ours, theirs)]
        for kind, drawn in queries.items()
    }
    means["All"] = list(map(statistics.mean, zip(*means.values(), strict=True)))
    for kind, (mine, other) in means.items():
        print(f"| {kind} | {mine:.1f} | {other:.0f} | {other / mine:.1f} |", flush=True)


def features(site, words):
    client, times = Client(site), {}

    def measure(name, address):
        times.setdefault(name, []).append(client.milliseconds(address))

    for word in words:
        search = f"{PAGE}?q={word}"
        measure("A new search", search)
        if b"cat=" not in client.body or b"page=2" not in client.body:
            continue
        category, document = client.link("cat="), client.link("/d/")
        measure("The next page", f"{search}&page=2")
        measure("A category", category)
        dig, why = client.link("in="), client.link("why=")
        for name, address in {
            "Why here?": why,
            "Dig in": dig,
            "The treemap": f"{search}&view=map",
            "A document": document,
            "Completion": f"{PAGE}complete?q={word[:3]}",
            "A prefix search": f"{PAGE}?q={word[:4]}*",
            "A misspelt search": f"{PAGE}?q={word[:2]}q{word[2:]}",
            "The top 1,000": f"{search}+OR+people&limit=1000",
            "The top 5,000": f"{search}+OR+people&limit=5000",
            "CSV export": f"{PAGE}results.csv?q={word}",
            "XLSX export": f"{PAGE}results.xlsx?q={word}",
            "Finding a term": f"{PAGE}terms/?q={word[:3]}",
        }.items():
            measure(name, address)
    print("\n| Page | Median ms |\n|---|---|")
    for name, measured in times.items():
        print(f"| {name} | {statistics.median(measured):.1f} |", flush=True)


def soak(site, corpus, titles):
    """Sixteen clients search without pause, while one load follows another."""
    words = common_words(titles, 20_000, seed=2)
    times, errors, deadline = [], [], time.monotonic() + SOAK_SECONDS

    def search(number):
        client = Client(site)
        for word, other in zip(cycle(words[number::CLIENTS]), cycle(words[:199])):
            if time.monotonic() > deadline:
                return
            try:
                times.append(client.milliseconds(f"{PAGE}?q={word}+OR+{other}"))
            except (OSError, http.client.HTTPException) as error:
                errors.append(error)
                client.connection.close()

    server = psutil.Process(site.server.pid)
    children = server.children(recursive=True)
    threads = [threading.Thread(target=search, args=[number]) for number in range(CLIENTS)]
    for thread in threads:
        thread.start()
    loader, loads, memory = None, 0, []
    psutil.cpu_percent(percpu=True)
    while time.monotonic() < deadline:
        if loader is None or loader.poll() is not None:
            loads += 1
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            loader = site.start("load", f"other-{loads}", corpus, "--no-terms", **quiet)
        time.sleep(1)
        memory.append(sum(each.memory_info().rss for each in chain([server], children)) / 2**20)
    busy = psutil.cpu_percent(percpu=True)
    loader.terminate()
    loader.wait()
    for thread in threads:
        thread.join()

    by_minute = ", ".join(f"{max(memory[at : at + 60]):.0f}" for at in range(0, len(memory), 60))
    print(f"\n{CLIENTS} clients for {SOAK_SECONDS} s, during {loads} loads:\n")
    print("| Searches/s | Median ms | 99th percentile | Errors | Cores busy | MB by minute |")
    print("|---|---|---|---|---|---|")
    print(
        f"| {len(times) / SOAK_SECONDS:.0f} | {statistics.median(times):.0f} "
        f"| {statistics.quantiles(times, n=100)[-1]:.0f} | {len(errors)} "
        f"| {', '.join(f'{share:.0f}%' for share in busy)} | {by_minute} |"
    )
