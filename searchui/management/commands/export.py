import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from searchui.analysis import documents
from searchui.analysis.scopes import SearchState
from searchui.errors import UserError
from searchui.management import base
from searchui.management.terminal import ProgressBar
from searchui.search import exports
from searchui.search.choosing import Choice
from searchui.sources.protocol import Question

_SUFFIXES = ", ".join(f".{suffix}" for suffix in exports.FORMATS)


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name", metavar="NAME", help="the collection")
        add("file", metavar="FILE", type=Path, help=f"its suffix gives the format: {_SUFFIXES}")
        add("--query", default="", help="keep to the matches of this query")
        add("--topic", metavar="ID", type=int, help="keep to this topic, which `topics` lists")

    def handle(self, name: str, file: Path, **options: Any) -> None:
        collection = base.find_collection(name)
        if (format_ := exports.FORMATS.get(file.suffix[1:].lower())) is None:
            raise UserError(f"End the file's name with one of {_SUFFIXES}.")
        if not file.parent.is_dir():
            raise UserError(f"There is no folder {file.parent}.")
        if collection.sources.filter(name=str(file.resolve())).exists():
            raise UserError(f"The collection was loaded from {file}, so it is left as it is.")
        question = Question(options["query"], topic=options["topic"])
        keys = SearchState(collection, [(question, Choice())]).keys()
        export, written = documents.whole(collection, keys), 0

        def counted() -> Iterator[exports.Entry]:
            nonlocal written
            for entry in export.entries:
                progress("Exporting", written, collection.size if keys is None else len(keys))
                written += 1
                yield entry

        # The file changes only once the export is whole.
        with ProgressBar() as progress, tempfile.TemporaryDirectory(dir=file.parent) as folder:
            with (partial := Path(folder, file.name)).open("wb") as output:
                output.writelines(format_.write(export._replace(entries=counted())))
            partial.replace(file)
        self.stdout.write(f"Wrote {written:,} document{'s' * (written != 1)} to {file}.")
