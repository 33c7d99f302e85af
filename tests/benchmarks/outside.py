"""What Termgrove adds to an outside source's time, for 200 abstracts from stand-ins on loopback."""

import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from tests.benchmarks.inputs import read_corpus
from tests.benchmarks.measures import table
from tests.benchmarks.pages import Client
from tests.running import Site
from tests.stand_ins import PATHS, StandIn

ABSTRACTS, WARM_UP, TURNS = 3000, 2, 12
PUBMED_PAUSE = 0.25  # so that its rate limit delays no search


class TimedStandIn(StandIn):
    seconds = 0.0

    def answer(self, asked):
        start = time.perf_counter()
        reply = super().answer(asked)
        self.seconds += time.perf_counter() - start
        return reply


def abstracts(data):
    return [
        {"id": str(n), "title": row["title"], "text": row["text"], "date": f"{1990 + n % 30}-05-17"}
        | {"url": f"https://example.org/{n}"}
        for n, row in enumerate(read_corpus(data, "ohsumed")[:ABSTRACTS])
    ]


def queries(rows):
    counts = Counter(word for row in rows for word in set(row["text"].lower().split()))
    return sorted(w for w, count in counts.items() if len(w) > 6 and w.isalpha() and count > 250)


def run(data: Path, carrot2: str | None) -> None:
    rows, measured = abstracts(data), []
    with tempfile.TemporaryDirectory() as folder, Site(folder).serving("--processes", 1) as site:
        family = psutil.Process(site.server.pid).children(recursive=True)
        for kind in PATHS:
            with TimedStandIn(kind, rows) as server:
                site.run("connect", kind, kind, f"{server.url}?api_key=k", "--public")
                words = iter(queries(rows))
                cells = [
                    _added(site, server, family, [address + next(words) for _ in range(TURNS)])
                    for address in (f"/c/{kind}/?q=", f"/api/collections/{kind}/search?q=")
                ]
                measured.append([kind, *cells[0], *cells[1]])
    columns = ["Page, added ms", "Its processor ms", "API, added ms", "Its processor ms"]
    table(["Source", *columns], measured)


def _added(site, server, family, addresses):
    """No query is asked twice, so no answer is cached."""
    client, added, used = Client(site), [], []
    for address in addresses:
        time.sleep(PUBMED_PAUSE * (server.kind == "pubmed"))
        server.seconds, before = 0.0, _processor_seconds(family)
        added.append(client.milliseconds(address) - 1000 * server.seconds)
        used.append(1000 * (_processor_seconds(family) - before))
    return f"{statistics.median(added[WARM_UP:]):.0f}", f"{statistics.mean(used[WARM_UP:]):.0f}"


def _processor_seconds(family):
    return sum(sum(process.cpu_times()[:2]) for process in family if process.is_running())
