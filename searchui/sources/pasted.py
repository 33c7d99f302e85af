"""Results that a reader pastes or uploads. Nothing is stored."""

import re
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TypeVar

from clustering import MAX_RESULTS, Document
from clustering.text import Language, get_language
from searchui import ingest
from searchui.errors import UserError
from searchui.ingest.names import KNOWN_NAMES, normalise
from searchui.ingest.table import Table
from searchui.sources.listed import ListedResults
from searchui.sources.protocol import Question, ResultSource

MAX_CHARACTERS = 100_000_000
LANGUAGE_SAMPLE = 200  # results

Item = TypeVar("Item", bound=ingest.Record | ingest.Skipped)


@dataclass(frozen=True)
class PastedSource(ResultSource):
    """Every record is a result, whatever the query and the limit."""

    records: list[ingest.Record]
    skipped: list[ingest.Skipped]
    language: Language

    def search(self, question: Question) -> ListedResults:
        return ListedResults(self.records, question, self.language, whole=True)


def read_paste(text: str, language: str) -> PastedSource:
    """Read text as a file without a suffix, unless its first line is prose with commas."""
    first = text.lstrip().partition("\n")[0]
    cells = [normalise(cell) for cell in re.split("[,;] ", first)]
    is_header = len(cells) == 1 or 2 * sum(cell in KNOWN_NAMES for cell in cells) > len(cells)
    is_markup = re.match(r'(\[\s*)?\{|\[\s*"|<', first)
    return read_file(
        [text.encode()], "pasted" if is_header or is_markup else "pasted.txt", language
    )


def read_file(content: Iterable[bytes], name: str, language: str) -> PastedSource:
    """Read a file's chunks as the loader would. An empty `language` is guessed."""
    records, skipped = _read(content, name)
    sample = [Document(record.title, record.text).whole() for record in records[:LANGUAGE_SAMPLE]]
    return PastedSource(records, skipped, get_language(language or ingest.guess_language(sample)))


def _read(content: Iterable[bytes], name: str) -> tuple[list[ingest.Record], list[ingest.Skipped]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "list")
        with path.open("wb") as file:
            file.writelines(content)
        tables: list[Table] = []
        items = _bounded(ingest.read(path, name=name, on_table=tables.append))
        if any(table.ambiguous_date for table in tables):  # not worth a question: keep as written
            items = _bounded(ingest.read(path, ingest.Columns(date=""), name=name))
    records = [item for item in items if isinstance(item, ingest.Record)]
    skipped = [item for item in items if isinstance(item, ingest.Skipped)]
    if not records:
        raise UserError(f"No results could be read. {skipped[0].reason if skipped else ''}")
    if len(records) == 1 and not records[0].place:  # plain text: a result a line
        # A reader takes a first line that stands apart for the title, or else the file's name.
        first = "" if records[0].title == PurePath(name).stem else records[0].title
        lines = filter(str.strip, [first, *records[0].text.splitlines()])
        records = _bounded(ingest.Record(name, "", None, "", line) for line in lines)
    return records, skipped


def _bounded(items: Iterable[Item]) -> list[Item]:
    kept, characters = [], 0
    for item in items:
        kept.append(item)
        characters += len(item.text) if isinstance(item, ingest.Record) else 0
        if len(kept) > MAX_RESULTS or characters > MAX_CHARACTERS:
            raise UserError(
                f"A list can have {MAX_RESULTS:,} results and {MAX_CHARACTERS:,} characters. "
                "Load a larger one as a collection."
            )
    return kept
