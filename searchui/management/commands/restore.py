from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from searchui.management import base
from searchui.management.terminal import ProgressBar
from searchui.models import Collection
from searchui.operations import backup


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="what `backup` wrote")

    def handle(self, file: Path, **options: Any) -> None:
        with ProgressBar() as progress:
            backup.restore(file, progress)
        restored = [f"{each.name} ({each.size:,})" for each in Collection.objects.all()]
        self.stdout.write(f"Restored the users and {', '.join(restored) or 'no collections'}.")
