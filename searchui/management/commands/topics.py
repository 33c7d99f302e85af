import json
from argparse import ArgumentParser
from typing import Any

from clustering.topics import MIN_DOCUMENTS
from searchui.jobs import queue
from searchui.management import base
from searchui.management.terminal import ProgressBar
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.topics import afresh, listing, stage
from searchui.topics.reading import topics_of


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name", metavar="NAME", help="the collection")
        add("--json", action="store_true", help="print one JSON object, with the documents' ids")
        add("--afresh", action="store_true", help="find them again, keeping the staff's edits")

    def handle(self, name: str, **options: Any) -> None:
        collection = base.find_collection(name)
        if options["afresh"] and topics_of(collection):
            afresh.request(collection)
            _update(collection)
            afresh.adopt(collection)
        _update(collection)
        topics = topics_of(collection)
        if topics is None:
            reason = f"Topics need {MIN_DOCUMENTS} documents or more, on several subjects."
            self.stderr.write(f"{name} has no topics. {reason}", style_func=str)
        if options["json"]:
            found = listing.with_documents(collection, topics) if topics else []
            self.stdout.write(json.dumps({"topics": found}))
            return
        for topic in topics or ():
            phrases = f"  ({', '.join(topic.phrases)})" if topic.phrases else ""
            line = f"{'  ' * (len(topic.path) - 1)}{topic.name}{phrases}"
            printable = "".join(filter(str.isprintable, line))
            self.stdout.write(f"{topic.id:>5} {topic.size:>9,}  {printable}")


def _update(collection: Collection) -> None:
    if not stage.is_current(collection):
        with ProgressBar() as progress:
            queue.run_now(collection, Job.Kind.UPDATE, progress, terms=False)
