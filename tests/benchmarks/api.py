"""Each call of the API over loopback HTTP, from sending the request to the answer's last byte."""

import http.client
import json
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import clustering
from tests.benchmarks.inputs import corpus_path, read_records
from tests.benchmarks.measures import wall_milliseconds, warm_median
from tests.running import Site
from tests.visitor import staff_token

# Each is asked once, so that no answer comes from the cache.
QUERIES = """war river cell music king island language water city light church energy game plant
star empire law film animal system state century world people""".split()  # noqa: SIM905
WIKI = "/api/collections/wiki"
SIZES = (100, 1000, 5000, 50_000)


class Timer:
    def __init__(self, site):
        self.connection = http.client.HTTPConnection("127.0.0.1", site.port)
        self.headers = {"Authorization": f"Bearer {staff_token(site)}"}

    def once(self, method, path, body=None):
        content = body and json.dumps(body).encode()
        self.connection.close()  # the server drops a connection that has been idle
        start = time.perf_counter()
        self.connection.request(method, path, content, self.headers)
        response = self.connection.getresponse()
        answer = response.read()
        assert response.status < 300, answer
        return (time.perf_counter() - start) * 1000

    def warm(self, method, path, body=None):
        return warm_median(lambda: self.once(method, path, body), 0.5)


def run(data: Path, carrot2: str | None) -> None:
    corpus = corpus_path(data, "wikipedia-vital")
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, TERMGROVE_RATE_LIMIT="1000000")
        site.run("load", "wiki", corpus)
        with site.serving("--processes", "1"):
            timer = Timer(site)
            time_clustering(timer, data)
            print("\n| Call, on wikipedia-vital | ms |\n|---|---|")
            for name, milliseconds in (*time_reads(timer), *time_writes(timer, corpus)):
                print(f"| {name} | {milliseconds:,.1f} |")


def time_clustering(timer, data):
    pool = [
        {"title": result["title"], "text": result["snippet"]}
        for name in ("ambient", "semeval", "dmoz")
        for listed in read_records(data / "lists" / f"{name}.jsonl.gz")
        for result in listed["results"]
    ]
    print("| Snippets | Library, ms | /api/cluster | /service/cluster |\n|---|---|---|---|")
    for size in SIZES:
        results = list(islice(cycle(pool), size))
        library = time_library([clustering.Document(**result) for result in results])
        served = [
            timer.warm("POST", path, {"documents": results})
            for path in ("/api/cluster", "/service/cluster?template=lingo")
        ]
        cells = " | ".join(f"{ms:,.1f} ({ms / library:.2f}×)" for ms in served)
        print(f"| {size:,} | {library:,.1f} | {cells} |", flush=True)


def time_library(documents):
    clustering.warm_up()
    return warm_median(lambda: wall_milliseconds(clustering.cluster, documents), 0.5)


def time_reads(timer):
    yield "health check, for comparison", timer.warm("GET", "/healthz")
    timer.once("GET", f"{WIKI}/search?q=first")
    for limit, queries in ((10, QUERIES[:8]), (200, QUERIES[8:19]), (5000, QUERIES[19:])):
        times = [timer.once("GET", f"{WIKI}/search?q={query}&limit={limit}") for query in queries]
        yield f"search, limit={limit}", statistics.median(times)
    for call in (
        *("/complete?q=ri", "/terms", "/terms/river", "/links", "/links?limit=10000"),
        *("/documents?limit=1", "/documents?limit=1000", "/jobs"),
    ):
        yield call[1:], timer.warm("GET", WIKI + call)
    for path in ("/api/collections", "/api/openapi.json", "/service/list"):
        yield path, timer.warm("GET", path)


def time_writes(timer, corpus):
    rows = list(read_records(corpus))

    def add(name, count):
        batch = [{**row, "id": f"{name}-{number}"} for number, row in enumerate(rows[:count])]
        return timer.once("POST", f"{WIKI}/documents?terms=false", {"documents": batch})

    yield "add 1 and index it", statistics.median(add(f"one{n}", 1) for n in range(9))
    yield "add 1,000 and index them", add("thousand", 1000)
    yield "delete 1", timer.once("DELETE", f"{WIKI}/documents/one0-0")
    yield "add 10,000, for a job to index", add("many", 10_000)
