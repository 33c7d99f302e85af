"""The term hierarchy of a large collection: time and memory."""

import os
import subprocess
import tempfile

from tests.benchmarks.inputs import corpus_path
from tests.running import Site


def run(data, carrot2):
    with tempfile.TemporaryDirectory() as folder:
        memory(data, Site(folder))


def memory(data, site):
    site.run("load", "simple", corpus_path(data, "simplewiki"), "--no-terms")
    print("| Terms in the matrix, simplewiki | Rounds | Processor seconds | Peak MB |")
    print("|---|---|---|---|")
    for terms, rounds in ((3000, 10), (10_000, 1)):  # further rounds need no more memory
        options = ("--terms", terms, "--rounds", rounds)
        process = site.start("terms", "simple", *options, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        seconds = usage.ru_utime + usage.ru_stime
        print(
            f"| {terms:,} | {rounds} | {seconds:.0f} | {usage.ru_maxrss / 1024:,.0f} |", flush=True
        )
