"""Timing, scoring and printing, as several benchmarks do them."""

import json
import math
import statistics
import subprocess
import sys
import time


def timed(function, *arguments):
    """Return the processor seconds that a call takes."""
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def wall_milliseconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return (time.perf_counter() - start) * 1000


def warm_median(measure, seconds=1.0):
    """Call `measure`, which returns milliseconds, for a while; the first half only warms up."""
    deadline = time.perf_counter() + seconds
    times = [measure()]
    while time.perf_counter() < deadline:
        times.append(measure())
    return statistics.median(times[len(times) // 2 :])


def ndcg(ids, judgments):
    relevant = {id_ for id_, code in judgments.items() if code > 0}
    discounts = [1 / math.log2(rank + 2) for rank in range(10)]
    gain = sum(discounts[rank] for rank, id_ in enumerate(ids) if id_ in relevant)
    return gain / sum(discounts[: len(relevant)])


def command_scores(site, data, name, *options):
    """Run `cluster` on a set of judged lists, and return what the data's score.py makes of it."""
    lists, output = data / "lists" / f"{name}.jsonl.gz", site.folder / "run.jsonl"
    output.write_text(site.run("cluster", lists, *options).stdout)
    scorer = [sys.executable, data.parent / "score.py", "lists", lists, output]
    return json.loads(subprocess.check_output(scorer))


def table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print(flush=True)
