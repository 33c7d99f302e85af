"""Build a collection's search index again from the database."""

from argparse import ArgumentParser
from typing import Any

from searchui import tasks
from searchui.management import base
from searchui.management.terminal import ProgressBar


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the collection")

    def handle(self, *args: Any, **options: Any) -> None:
        collection = base.find_collection(options["name"])
        with ProgressBar() as progress:
            tasks.run_now(collection, "index", progress, rebuild=True)
        noun = "document" if collection.size == 1 else "documents"
        self.stdout.write(f"Indexed {collection.size:,} {noun} of {collection.name}.")
