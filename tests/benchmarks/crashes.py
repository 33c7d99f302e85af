"""`kill -9` of the load command or the worker at twenty random moments of a load."""

import json
import os
import random
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

import django

from tests.benchmarks.inputs import corpus_path, read_records
from tests.corpus import write_jsonl
from tests.running import Site, wait_for

KILLS = 20
DOCUMENTS = 9500


def run(data: Path, carrot2: str | None) -> None:
    rows = list(islice(read_records(corpus_path(data, "wikipedia-vital")), DOCUMENTS + 500))
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder)
        site.load("wiki", marked(rows[DOCUMENTS:], "finishedx"), "--public")
        os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="searchui.settings")
        django.setup()
        trial, chance = Trial(site, rows[:DOCUMENTS]), random.Random(6)

        print(
            "| Killed | During | Changes stored | Index agrees | Finished load whole | Finishes |"
        )
        print("|---|---|---|---|---|---|")
        seconds = {terms: trial.time_a_load(terms) for terms in (False, True)}
        for kill in range(KILLS):
            terms = kill % 5 == 4  # the tree takes most of a load's time, and would get most kills
            trial.kill(["load", "worker"][kill % 2], chance.uniform(0, seconds[terms]), terms)


def marked(rows, word):
    return [{**row, "text": f"{row['text']} {word}"} for row in rows]


class Trial:
    """Each load changes every document, and marks it with a word of its own."""

    def __init__(self, site, rows):
        from searchui.models import Collection
        from searchui.terms import outdate_tree

        self.site, self.rows, self.wiki = site, rows, Collection.objects.get()
        self.path, self.edition = site.folder / "changing.jsonl", 0
        outdate_tree(self.wiki, terms=1000)  # a small tree has the same stages

    def start(self, victim, terms):
        from searchui.jobs import queue

        self.wiki.refresh_from_db()
        self.edition, version = self.edition + 1, self.wiki.version
        write_jsonl(self.path, marked(self.rows, f"edition{self.edition}x"))
        if victim == "worker":
            queue.enqueue(self.wiki, "load", paths=[str(self.path.resolve())], terms=terms)
        arguments = ["wiki", self.path, *([] if terms else ["--no-terms"])]
        process = self.site.start(
            victim,
            *(arguments if victim == "load" else []),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        # A kill before the first batch is stored would prove little.
        wait_for(self.wiki.documents.filter(version__gt=version).exists)
        return process

    def time_a_load(self, terms):
        process, start = self.start("load", terms), time.perf_counter()
        wait_for(self.is_idle)
        seconds = time.perf_counter() - start
        assert process.wait() == 0
        return seconds

    def is_idle(self):
        return not self.wiki.jobs.filter(state__in=["queued", "running"]).exists()

    def stored(self, word):
        return self.wiki.documents.filter(text__contains=word).count()

    def found(self, word):
        return json.loads(self.site.get(f"/api/collections/wiki/search?q={word}&limit=1"))["total"]

    def kill(self, victim, delay, terms):
        process = self.start(victim, terms)
        with suppress(subprocess.TimeoutExpired):
            process.wait(delay)
        process.kill()
        process.wait()
        job, new, old = self.wiki.jobs.last(), *(f"edition{self.edition - n}x" for n in (0, 1))
        stored = self.stored(new)

        with self.site.serving():
            wait_for(self.is_idle)
            agrees = all(self.found(word) == self.stored(word) for word in (new, old))
            whole = self.found("finishedx") == 500
            if victim == "load":
                self.site.run("load", "wiki", self.path, "--no-terms")
            finishes = self.found(new) == DOCUMENTS == self.stored("") - 500
        during = job.stage or ("its start" if job.active else "after its end")
        checks = " | ".join("yes" if check else "NO" for check in (agrees, whole, finishes))
        print(f"| {victim} | {during} | {stored:,} | {checks} |", flush=True)
