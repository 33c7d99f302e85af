"""A first look at what a load would read, so that the user can correct the guesses."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from searchui.ingest.language import guess_language
from searchui.ingest.reading import read
from searchui.ingest.records import Columns, Record, Skipped
from searchui.ingest.table import Table
from searchui.ingest.values import clean

_SHOWN = 5
_ITEMS = 200
_ENOUGH_TEXT = 100_000


@dataclass(frozen=True)
class Preview:
    """`names` and `columns` are the first table's; whole documents, such as PDFs, have none."""

    names: list[str]
    columns: Columns
    records: list[Record]
    skipped: list[Skipped]
    language: str
    ambiguous_date: str = ""


def preview(path: Path | str, columns: Columns = Columns(), name: str | None = None) -> Preview:  # noqa: B008
    """Read the start of a file, folder or archive."""
    tables: list[Table] = []
    records: list[Record] = []
    skipped: list[Skipped] = []
    characters = 0
    for item in islice(read(path, columns, name=name, on_table=tables.append), _ITEMS):
        if isinstance(item, Skipped):
            skipped.append(item)
            continue
        records.append(item)
        characters += len(item.text)
        if characters > _ENOUGH_TEXT and len(records) >= _SHOWN:
            break
    table = next((table for table in tables if table.guess and table.names), None)
    result = Preview(
        names=list(map(clean, table.names)) if table else [],
        columns=table.columns() if table else columns,
        records=records[:_SHOWN],
        skipped=skipped[:_SHOWN],
        language=guess_language(f"{record.title} {record.text}" for record in records),
        ambiguous_date=next((table.ambiguous_date for table in tables if table.ambiguous_date), ""),
    )
    if result.ambiguous_date:  # show the records all the same
        either_way = preview(path, replace(columns, day_first=True), name)
        return replace(either_way, columns=result.columns, ambiguous_date=result.ambiguous_date)
    return result
