"""Loading simplewiki beside a running site: speed, memory, searches meanwhile, and a restore."""

import os
import statistics
import subprocess
import tempfile
import threading
import time
from itertools import cycle, islice, pairwise
from pathlib import Path
from urllib.error import HTTPError

from tests.benchmarks.inputs import corpus_path, read_lines, read_records
from tests.running import Site, wait_for

QUERIES = ["river", "war", "cell", "music", "bank", "mercury", "python", "island"]


def run(data: Path, carrot2: str | None) -> None:
    corpus = corpus_path(data, "simplewiki")
    with tempfile.TemporaryDirectory() as folder:
        site, copy = (Site(Path(folder, name), TERMGROVE_MODEL="") for name in ("site", "copy"))
        with site.serving():
            measure_load(site, corpus)
            print_command("Unchanged reload", site, "load", "wiki", corpus, "--no-terms")
            print_command("Backup", site, "backup", Path(folder, "site.zip"))
        print_command("Restore", copy, "restore", Path(folder, "site.zip"))
        same = sum(a == b for a, b in zip(answers(site), answers(copy), strict=True))
        print(f"\nAfter the restore, {same} of {len(QUERIES) + 1} answers are the same", end=" ")
        print("(results and categories for each query, and the whole term tree).")


def measure_load(site, corpus):
    """Load the collection `wiki` while searching it, and start the table of commands."""
    first, count = islice(read_records(corpus), 100), sum(1 for _ in read_lines(corpus))
    site.load("warm-up", first)  # compiling is no part of a load

    seconds, failures, ended = [], [], threading.Event()
    searcher = threading.Thread(target=search_until, args=[site, ended, seconds, failures])
    searcher.start()
    try:
        measured = measure(site, "load", "wiki", corpus, "--public")
    finally:
        ended.set()
        searcher.join()

    print(f"{count:,} documents. During their load, {len(seconds):,} searches answered", end=" ")
    print(
        f"and {len(failures)} failed: median {statistics.median(seconds) * 1000:.0f} ms,", end=" "
    )
    print(f"slowest {max(seconds) * 1000:,.0f} ms.\n")
    print("| Command | Seconds | CPU seconds | Peak memory, MB | Stages, seconds |")
    print("|---|---|---|---|---|")
    print(f"| Load | {measured} |", flush=True)


def search_until(site, ended, seconds, failures):
    wait_for(lambda: site.get("/api/collections/wiki"))
    for query in cycle(QUERIES):
        if ended.wait(0.2):
            return
        start = time.perf_counter()
        try:
            site.get(f"/api/collections/wiki/search?q={query}")
            seconds.append(time.perf_counter() - start)
        except HTTPError as error:
            failures.append(error.code)


def print_command(title, site, *arguments):
    print(f"| {title} | {measure(site, *arguments)} |", flush=True)


def measure(site, *arguments):
    start = time.perf_counter()
    process = site.start(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    marks = [(line.rstrip(".\n"), time.perf_counter()) for line in process.stderr]
    _, status, usage = os.wait4(process.pid, 0)
    end = time.perf_counter()
    assert status == 0, marks
    stages = [(name, until - since) for (name, since), (_, until) in pairwise([*marks, ("", end)])]
    listed = ", ".join(f"{name.lower()} {took:.1f}" for name, took in stages if took >= 0.5)
    cpu = usage.ru_utime + usage.ru_stime
    return f"{end - start:.1f} | {cpu:.1f} | {usage.ru_maxrss / 1000:,.0f} | {listed}"


def answers(site):
    with site.serving():
        searches = [site.get(f"/api/collections/wiki/search?q={query}") for query in QUERIES]
    return [*searches, site.run("terms", "wiki", "--json").stdout]
