from argparse import ArgumentParser
from typing import Any

from searchui.jobs import queue
from searchui.management import base
from searchui.management.terminal import ProgressBar
from searchui.models.jobs import Job


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the collection")

    def handle(self, *args: Any, **options: Any) -> None:
        collection = base.find_collection(options["name"])
        with ProgressBar() as progress:
            queue.run_now(collection, Job.Kind.INDEX, progress, rebuild=True)
        noun = "document" if collection.size == 1 else "documents"
        self.stdout.write(f"Indexed {collection.size:,} {noun} of {collection.name}.")
