import json
import textwrap
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import regex

from searchui.derived import indexing
from searchui.errors import Unavailable
from searchui.jobs import queue
from searchui.management import base
from searchui.management.terminal import ProgressBar
from searchui.models.jobs import Job
from searchui.search.answers import as_json, ask, read
from searchui.search.folders import Folders
from searchui.sources.protocol import DEFAULT_LIMIT, MAX_LIMIT, Question
from searchui.sources.registry import source_of

PRINTED = 10


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the collection")
        parser.add_argument(
            "query", nargs="+", help="put -- before a query that starts with a hyphen"
        )
        parser.add_argument(
            "--limit",
            type=int,
            default=DEFAULT_LIMIT,
            help=f"results to categorise, up to {MAX_LIMIT}; default: %(default)s",
        )
        parser.add_argument("--json", action="store_true", help="print what the API would give")

    def handle(self, *args: Any, **options: Any) -> None:
        question = Question(" ".join(options["query"]), options["limit"])
        collection = base.find_collection(options["name"], outside=True)
        # There may be no worker to mend the index.
        if not (collection.is_outside or indexing.is_current(collection)):
            queue.recover_abandoned()
            if not collection.jobs.filter(state=Job.State.RUNNING).exists():
                with suppress(Unavailable), ProgressBar() as progress:  # an older one may do
                    queue.run_now(collection, Job.Kind.INDEX, progress)
        answer = ask(source_of(collection), question)
        if options["json"]:
            self.stdout.write(json.dumps(as_json(answer)))
            return

        size, total, near = len(answer.keys), answer.found.total, len(answer.found.near)
        self.say(f"The top {size - near:,} of {total:,} results." if size > near else "No results.")
        if total and answer.found.partial:
            self.say("Few documents have every word, so partial matches follow them.")
        if near:
            self.say(f"Listed as near in meaning: {near:,}.")
        if correction := answer.found.correction():
            self.say(f"Did you mean: {correction}")
        for folder in Folders(answer.categories, size).top:
            parts = ", ".join(part.label for part in folder.children)
            self.say(f"{len(folder.positions):>6}  {folder.label}{f' ({parts})' if parts else ''}")
        for position, result in read(answer, range(min(size, PRINTED))).items():
            self.say("")
            self.say(f"{position + 1}. {result.title.text} [{result.id}]")
            page = f"page {result.page}" if result.page else ""
            mark = "near in meaning" if result.near else ""
            if details := " · ".join(filter(None, (result.heading.text, page, mark))):
                self.say(f"   ({details})")
            for line in textwrap.wrap(result.snippet.text, 96):
                self.say(f"   {line}")

    def say(self, line: str) -> None:
        """Print a line without control characters, by which a text could drive the terminal."""
        self.stdout.write(regex.sub(r"\p{Cc}", " ", line))
