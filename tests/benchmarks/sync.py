"""Syncing a folder of 20,000 short files against its first load, and killing syncs."""

import os
import random
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

from tests.benchmarks.inputs import corpus_path, read_records
from tests.benchmarks.measures import table
from tests.running import Site

FILES, FOLDERS, KILLS = 20_000, 100, 5


def run(data: Path, carrot2: str | None) -> None:
    records = list(islice(read_records(corpus_path(data, "simplewiki")), FILES))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "files")
        for number, record in enumerate(records):
            path = folder / str(number % FOLDERS) / f"{number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{record['title']}\n\n{record['text']}")
        # With a model or a term tree, the first load would only take longer.
        site = Site(Path(scratch, "site"), TERMGROVE_MODEL="none")
        site.load("warm-up", records[:100], "--no-terms")
        sync = ("load", "files", folder, "--sync", "--no-terms")
        times = {"First load": timed(site, sync), "Nothing changed": timed(site, sync)}
        (folder / "0").rename(folder / "moved")
        times[f"{FILES // FOLDERS} files moved"] = timed(site, sync)
        first = times["First load"]
        table(
            [f"{FILES:,} files", "Seconds", "CPU seconds", "Of the first load's", "Of its CPU"],
            [
                [
                    name,
                    f"{wall:.1f}",
                    f"{cpu:.1f}",
                    f"{wall / first[0]:.3f}",
                    f"{cpu / first[1]:.3f}",
                ]
                for name, (wall, cpu) in times.items()
            ],
        )
        print(f"In {KILLS} syncs that were killed, {lost_in_kills(site, folder, sync)}", end=" ")
        print("documents whose files were still there went or changed their addresses.")


def timed(site, arguments):
    start = time.perf_counter()
    process = site.start(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def lost_in_kills(site, folder, sync):
    """Each time a folder is renamed and a file deleted. A last sync is left to finish."""
    pick, expected, lost = random.Random(0), addresses(site), set()
    for number in range(1, KILLS + 1):
        (folder / str(number)).rename(folder / f"moved-{number}")
        (folder / f"moved-{number}" / f"{number}.txt").unlink()
        expected = {pair for pair in expected if pair[0] != f"{number}.txt"}
        before = version(site)
        with site.start(*sync, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while version(site) == before and process.poll() is None:
                time.sleep(0.005)
            time.sleep(pick.uniform(0, 0.01 * 2**number))  # after its first write
            process.kill()
        lost |= expected - addresses(site)
    site.run(*sync)
    return len(lost | (expected ^ addresses(site)))


def addresses(site):
    return rows(site, "SELECT record_id, key FROM searchui_document WHERE record_id LIKE '%.txt'")


def version(site):
    return rows(site, "SELECT version FROM searchui_collection")


def rows(site, query):
    with closing(sqlite3.connect(site.data / "termgrove.sqlite3")) as database:
        return set(database.execute(query))
