"""Categorise results that a reader pastes or uploads. Nothing is stored."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import clustering
from clustering import MAX_RESULTS
from searchui import ingest
from searchui.errors import UserError
from searchui.ingest.table import Table
from searchui.search import exports
from searchui.search.folders import Folders

MAX_CHARACTERS = 100_000_000

Item = TypeVar("Item", bound=ingest.Record | ingest.Skipped)


@dataclass(frozen=True)
class OwnList:
    entries: list[exports.Entry]
    folders: Folders
    skipped: list[ingest.Skipped]


def categorise(content: Iterable[bytes], name: str, query: str, language: str) -> OwnList:
    """Read a file's chunks as the loader would. An empty `language` is guessed."""
    records, skipped = _read(content, name)
    documents = [clustering.Document(record.title, record.text) for record in records]
    language = language or ingest.guess_language([document.whole() for document in documents[:200]])
    folders = Folders(clustering.cluster(documents, query, language), len(records))
    entries = [
        exports.entry(_as_json(record), home)
        for record, home in zip(records, folders.homes(), strict=True)
    ]
    return OwnList(entries, folders, skipped)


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
        lines = filter(str.strip, records[0].text.splitlines())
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


def _as_json(record: ingest.Record) -> exports.Entry:
    return {
        "id": record.id or "",
        "title": record.title,
        "url": record.url,
        "snippet": record.text,
        "date": record.date and record.date.isoformat(),
        "fields": record.fields,
    }
