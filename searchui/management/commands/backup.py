from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from searchui.management import base
from searchui.management.terminal import ProgressBar
from searchui.operations import backup


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="the zip file to write")

    def handle(self, file: Path, **options: Any) -> None:
        with ProgressBar() as progress:
            backup.write(file, progress)
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 10**6:,.1f} MB).")
