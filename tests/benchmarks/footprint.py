"""What the site costs to start and to keep running, and how it answers beside large exports."""

import gzip
import json
import os
import statistics
import subprocess
import tempfile
import threading
import time
import urllib.error
from collections import Counter
from itertools import cycle, islice

import psutil

from tests.benchmarks.measures import table, wall_milliseconds
from tests.benchmarks.scale import megabytes
from tests.running import Site

DOCUMENTS = 3000
QUERIES = ["heart", "liver", "cancer", "infection", "blood", "children", "pain", "surgery", "lung"]
EXPORTERS = 12
EXPORT = "/c/abstracts/terms.graphml?links=all"
HUGE_BYTES = 19_900_000  # the limit on a document counts its title too
IDLE_SECONDS = 6


def run(data, carrot2=None):
    with gzip.open(data / "corpora/ohsumed.jsonl.gz", "rt") as lines:
        abstracts = list(map(json.loads, lines))
    with tempfile.TemporaryDirectory() as folder:
        model = os.environ.get("TERMGROVE_MODEL", "")
        site = Site(folder, TERMGROVE_MODEL=model)
        site.load("abstracts", abstracts[:DOCUMENTS], "--public")
        searches = [usage(site, "search", "abstracts", query) for query in QUERIES[:4]]
        seconds = statistics.median(each.ru_utime + each.ru_stime for each in searches[1:])
        rows = [["`termgrove search`, processor seconds", f"{seconds:.2f}"], *served(site)]
        rows.append(["Loading one 20 MB document, peak MB", f"{huge(site, abstracts):.0f}"])
    table(["Measure", "Figure"], rows)


def usage(site, *arguments):
    process = site.start(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    return used


def huge(site, abstracts):
    texts = [abstract["text"] for abstract in abstracts]
    many = islice(cycle(texts), 2 * HUGE_BYTES // int(statistics.mean(map(len, texts))))
    (path := site.folder / "huge.txt").write_text("\n\n".join(many)[:HUGE_BYTES])
    return usage(site, "load", "huge", path).ru_maxrss / 1024


def served(site):
    with site.serving():
        for query in QUERIES:
            site.get(f"/c/abstracts/?q={query}")
        time.sleep(IDLE_SECONDS)
        memory = megabytes(psutil.Process(site.server.pid))
        yield ["Idle `serve` after some searches, proportional MB", f"{memory:.0f}"]
        yield ["Slowest search alone, ms", f"{slowest(site, '+OR+kidney')[0]:.0f}"]

        statuses, done = Counter(), threading.Event()
        exporters = [
            threading.Thread(target=export, args=[site, statuses, done]) for _ in range(EXPORTERS)
        ]
        for thread in exporters:
            thread.start()
        time.sleep(0.5)
        search, health = slowest(site, "+OR+brain")
        done.set()
        for thread in exporters:
            thread.join()
        yield [f"Slowest search beside {EXPORTERS} exports, ms", f"{search:.0f}"]
        yield ["Slowest `/healthz` beside them, ms", f"{health:.0f}"]
        yield ["The exports' statuses", ", ".join(f"{n} × {code}" for code, n in statuses.items())]


def slowest(site, more):
    """Return the worst time of a search that is not cached, and of the health check."""
    times = [
        [wall_milliseconds(site.get, path) for path in (f"/c/abstracts/?q={q}{more}", "/healthz")]
        for q in QUERIES
    ]
    return [*map(max, zip(*times, strict=True))]


def export(site, statuses, done):
    while not done.is_set():
        try:
            site.get(EXPORT)
            statuses[200] += 1
        except urllib.error.HTTPError as refusal:
            statuses[refusal.code] += 1
            done.wait(0.5)
