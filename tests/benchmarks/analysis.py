"""Compare, Rising and exports, on 100,000 questions that are given dates and fields at random."""

import datetime
import json
import os
import random
import statistics
import subprocess
import tempfile
from itertools import cycle, islice
from pathlib import Path

from tests.benchmarks.inputs import corpus_path, read_records
from tests.benchmarks.measures import table, wall_milliseconds
from tests.running import Site

SIZE, SMALL, DAYS, REPEATS = 100_000, 10_000, 4 * 365, 5
PAGE, API = "/c/tickets/", "/api/collections/tickets/"
CALLS = {
    "Compare by month": "compare?by=date",
    "Compare by a field": "compare?by=product",
    "Compare by 20,000 values": "compare?by=customer",
    "Compare a search's matches": "compare?by=date&q=card",
    "Rising": "rising?by=date",
    "Rising by a field": "rising?by=product",
}


def tickets(data, count):
    """Questions on top-ups are made more frequent of late, so that Rising has something to draw."""
    chance = random.Random(0)
    questions = cycle(read_records(corpus_path(data, "banking")))
    for number, question in enumerate(islice(questions, count)):
        days = 90 if "top" in question["text"] and chance.random() < 0.3 else DAYS
        yield {
            "id": str(number),
            "text": question["text"],
            "date": str(datetime.date(2024, 12, 31) - datetime.timedelta(chance.randrange(days))),
            "product": f"product {chance.randrange(12)}",
            "customer": f"c{chance.randrange(20_000)}",
        }


def run(data: Path, carrot2: str | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(scratch, TERMGROVE_MODEL="none", TERMGROVE_RATE_LIMIT="0")
        for name, count in (("few", SMALL), ("tickets", SIZE)):
            site.load(name, tickets(data, count), "--public", "--no-terms")
        with site.serving():
            for address in (PAGE, "/c/few/compare/", "/c/few/rising/"):  # topics and templates
                site.get(address)
            rows = [
                [name, *times(site, API + call), *times(site, PAGE + call.replace("?", "/?"))]
                for name, call in CALLS.items()
            ]
            rising = json.loads(site.get(f"{API}rising"))["topics"]
        table([f"{SIZE:,} documents, ms", "API, first", "median", "Page, first", "median"], rows)
        print(f"{len(rising)} topics rise, first “{rising[0]['labels'][0]}”.\n")
        table(
            ["`export`", f"{SMALL:,}: CPU seconds", "MB", f"{SIZE:,}: CPU seconds", "MB"],
            [
                [suffix, *exported(site, "few", suffix), *exported(site, "tickets", suffix)]
                for suffix in ("csv", "xlsx")
            ],
        )


def times(site, address):
    """No answer is cached."""
    measured = [wall_milliseconds(site.get, address) for _ in range(1 + REPEATS)]
    return f"{measured[0]:.0f}", f"{statistics.median(measured[1:]):.0f}"


def exported(site, name, suffix):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(site.start("export", name, f"out.{suffix}", **quiet).pid, 0)
    assert status == 0
    return f"{usage.ru_utime + usage.ru_stime:.1f}", f"{usage.ru_maxrss / 1000:.0f}"
