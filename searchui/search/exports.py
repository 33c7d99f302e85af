"""Results with their categories, as files for other programs."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from searchui.ingest import iso_date
from searchui.search import answers, spreadsheets
from searchui.search.choosing import Selection
from searchui.search.folders import Folder

# `Result.as_json` or the like, with "category" and "subcategory".
Entry = dict[str, Any]

_COLUMNS = ("category", "subcategory", "id", "title", "url", "date", "snippet")
# The RIS tag for each name that such a field usually has.
_RIS_TAGS = {
    name: tag
    for tag, names in {
        "AU": "author authors creator",
        "T2": "journal booktitle",
        "VL": "volume",
        "IS": "issue number",
        "SP": "pages",
        "PB": "publisher",
        "DO": "doi",
        "KW": "keyword keywords",
    }.items()
    for name in names.split()
}


def entries(selection: Selection) -> list[Entry]:
    """Return the chosen results as the page has them, each with its category."""
    results = answers.read(selection.answer, selection.positions, selection.phrases)
    return [
        entry(result.as_json(), selection.homes[at])
        | {"date": iso_date(result.date, result.date_precision)}
        for at, result in results.items()
    ]


def entry(result: Entry, home: Sequence[Folder]) -> Entry:
    category, subcategory, *_ = [*(folder.label for folder in home), "", ""]
    return {"category": category, "subcategory": subcategory, **result}


def _table(entries: Sequence[Entry]) -> Iterator[spreadsheets.Row]:
    fields = list(dict.fromkeys(name for entry in entries for name in entry["fields"]))
    yield [*_COLUMNS, *(f"{name} (field)" if name in _COLUMNS else name for name in fields)]
    for entry in entries:
        values = [*(entry[column] for column in _COLUMNS), *map(entry["fields"].get, fields)]
        yield ["; ".join(value) if isinstance(value, list) else value for value in values]


def _ris(entries: Sequence[Entry]) -> bytes:
    lines = []
    for entry in entries:
        day = entry["date"] or ""
        known = [(_RIS_TAGS.get(name.lower()), value) for name, value in entry["fields"].items()]
        tagged = [
            ("TY", "JOUR" if "journal" in map(str.lower, entry["fields"]) else "GEN"),
            ("ID", entry["id"]),
            ("TI", entry["title"]),
            ("PY", day[:4]),
            ("DA", day.replace("-", "/") if "-" in day else ""),
            *known,
            ("UR", entry["url"]),
            ("N1", entry["snippet"]),
            ("KW", [entry["category"], entry["subcategory"]]),
        ]
        for tag, values in tagged:
            for value in values if isinstance(values, list) else [values]:
                if tag and value:  # one line each: a line break would start another tag
                    lines.append(f"{tag}  - {' '.join(str(value).split())}")
        lines += ["ER  - ", ""]
    return "\r\n".join(lines).encode()


class ExportFormat(NamedTuple):
    title: str
    media_type: str
    write: Callable[[Sequence[Entry]], bytes]


FORMATS = {
    "csv": ExportFormat("CSV", "text/csv; charset=utf-8", lambda e: spreadsheets.to_csv(_table(e))),
    "xlsx": ExportFormat(
        "Excel",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        lambda entries: spreadsheets.to_xlsx(_table(entries)),
    ),
    "ris": ExportFormat("RIS", "application/x-research-info-systems; charset=utf-8", _ris),
    "json": ExportFormat(
        "JSON", "application/json", lambda e: json.dumps(e, ensure_ascii=False, indent=1).encode()
    ),
}
