from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from searchui.management import base
from searchui.management.terminal import ProgressBar
from searchui.operations import backup
from searchui.operations.read_only import writable_database


class Command(base.Command):
    needs_database = False  # until it has one that it can write to

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="the zip file to write")

    def handle(self, file: Path, **options: Any) -> None:
        with writable_database(file.parent), ProgressBar() as progress:
            base.prepare_database()
            backup.write(file, progress)
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 10**6:,.1f} MB).")
