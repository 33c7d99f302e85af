"""Results or whole documents as files for other programs, written a little at a time."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from searchui.ingest import iso_date
from searchui.search import answers, ris
from searchui.search.choosing import Selection
from searchui.search.folders import Folder
from searchui.search.spreadsheets import Row, chunked, to_csv, to_xlsx

# A value for each of an export's columns, and the document's own "fields".
Entry = dict[str, Any]

CATEGORY_COLUMNS = ("category", "subcategory")
TOPIC_COLUMNS = ("topic", "subtopic", "subsubtopic")
_RESULT_COLUMNS = (*CATEGORY_COLUMNS, "id", "title", "url", "date", "snippet")
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class Export(NamedTuple):
    columns: Sequence[str]
    fields: Sequence[str]  # that any entry has
    entries: Iterable[Entry]


def entries(selection: Selection, suffix: str = "") -> list[Entry]:
    """Return the chosen results as the page has them, each with its category.

    For RIS they also have their "text", since a citation needs its whole abstract.
    """
    results = answers.read(selection.answer, selection.positions, selection.phrases)
    keys = [result.key for result in results.values()] if suffix == "ris" else []
    texts = selection.answer.found.texts(keys, ris.LONGEST_ABSTRACT + 1) if keys else {}
    return [
        categories(selection.homes[at])
        | result.as_json()
        | {"date": iso_date(result.date, result.date_precision)}
        | ({"text": texts[result.key]} if result.key in texts else {})
        for at, result in results.items()
    ]


def of_results(results: Sequence[Entry]) -> Export:
    fields = dict.fromkeys(name for entry in results for name in entry["fields"])
    return Export(_RESULT_COLUMNS, list(fields), results)


def categories(home: Sequence[Folder]) -> Entry:
    return dict(zip(CATEGORY_COLUMNS, [*(folder.label for folder in home), "", ""], strict=False))


def _table(export: Export) -> Iterator[Row]:
    columns, fields, listed = export
    heading, taken = list(columns), {*columns, *fields}
    for name in fields:
        if name in columns:
            while name in taken:
                name += " (field)"
        heading.append(name)
    yield heading
    for entry in listed:
        values = [*map(entry.__getitem__, columns), *map(entry["fields"].get, fields)]
        yield ["; ".join(value) if isinstance(value, list) else value for value in values]


def _ris(export: Export) -> Iterator[str]:
    """Categories and topics become keywords."""
    groups = [name for name in export.columns if name in (*TOPIC_COLUMNS, *CATEGORY_COLUMNS)]
    for entry in export.entries:
        body = "text" if "text" in entry else "snippet"
        parts = (entry[name] for name in ("id", "title", body, "url", "date", "fields"))
        yield ris.record(*parts, keywords=[entry[name] for name in groups])  # type: ignore[misc]


def _json(export: Export) -> Iterator[str]:
    yield "["
    for number, entry in enumerate(export.entries):
        yield f"{',' if number else ''}\n{_to_json(entry)}"
    yield "\n]\n"


def _json_lines(export: Export) -> Iterator[str]:
    return (f"{_to_json(entry)}\n" for entry in export.entries)


class ExportFormat(NamedTuple):
    title: str
    media_type: str
    write: Callable[[Export], Iterator[bytes]]


FORMATS = {
    "csv": ExportFormat("CSV", "text/csv; charset=utf-8", lambda e: to_csv(_table(e))),
    "xlsx": ExportFormat(
        "Excel",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        lambda e: to_xlsx(_table(e)),
    ),
    "ris": ExportFormat(
        "RIS", "application/x-research-info-systems; charset=utf-8", lambda e: chunked(_ris(e))
    ),
    "json": ExportFormat("JSON", "application/json", lambda e: chunked(_json(e))),
    "jsonl": ExportFormat("JSON Lines", "application/jsonl", lambda e: chunked(_json_lines(e))),
}
