"""How scholarly services and data frames lay out JSON, turned into ordinary rows."""

from collections.abc import Iterator
from typing import Any

from searchui.ingest.formats.citations import without_markup

COLUMN_KEYS = ("columns", "headers", "header", "fields", "cols")
_ROW_KEYS = ("data", "rows", "values", "records")
_PUBLISHED = ("issued", "published", "published-print", "published-online")


def tidy(row: dict[str, Any]) -> dict[str, Any]:
    if "abstract_inverted_index" in row:
        return _from_openalex(row)
    return _from_csl(row) if is_csl(row) else row


def is_csl(row: dict[str, Any]) -> bool:
    """Whether it is an item of CSL JSON, which Crossref's works also follow."""
    return isinstance(row.get("issued"), dict) or ("DOI" in row and "title" in row)


def _from_openalex(work: dict[str, Any]) -> dict[str, Any]:
    """An abstract is given as the positions of each of its words."""
    work = {name: value for name, value in work.items() if name != "abstract_inverted_index_v3"}
    index = work.pop("abstract_inverted_index")
    placed = {
        position if type(position) is int else float(position): word
        for word, positions in (index.items() if isinstance(index, dict) else ())
        if type(positions) is list
        for position in positions
        if type(position) is int or str(position).replace(".", "", 1).isdecimal()
    }
    shown = work.pop("display_name", None)
    work["title"] = without_markup(work.get("title") or shown)
    work["abstract"] = work.get("abstract") or " ".join([placed[at] for at in sorted(placed)])
    return work


def _from_csl(item: dict[str, Any]) -> dict[str, Any]:
    item = {name: _csl_date(value) for name, value in item.items()}
    for name in item.keys() & ("title", "abstract", "container-title"):
        item[name] = without_markup(item[name])
    for name in item.keys() & ("author", "editor"):
        if isinstance(item[name], list):
            item[name] = list(map(_csl_name, item[name]))
    published = next((name for name in _PUBLISHED if item.get(name)), None)
    return item | {"date": item.pop(published)} if published and "date" not in item else item


def _csl_date(value: Any) -> Any:
    if not isinstance(value, dict) or value.keys().isdisjoint(("date-parts", "raw", "literal")):
        return value
    match value.get("date-parts"):
        case [[year, *rest], *_] if year:
            # Months past the twelfth are seasons.
            parts = [] if rest and str(rest[0]).zfill(2) > "12" else rest
            return "-".join([str(year), *(str(part).zfill(2) for part in parts if part)])
    return value.get("raw") or value.get("literal")


def _csl_name(who: Any) -> Any:
    if not isinstance(who, dict):
        return who
    family = " ".join(str(who[k]) for k in ("non-dropping-particle", "family") if who.get(k))
    name = ", ".join(filter(None, [family, str(who.get("given") or "")]))
    return name or who.get("literal") or who.get("name")


def column_names(listed: Any) -> list[str]:
    """Return the names in a list of them, or of objects that each have one."""
    items = listed if isinstance(listed, list) else []
    return [str(item.get("name") if isinstance(item, dict) else item) for item in items]


def frame_rows(frame: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the rows of a table whose names stand apart from its cells, as in pandas' "split"."""
    names = next(filter(None, (column_names(frame.get(key)) for key in COLUMN_KEYS)), [])
    for key in _ROW_KEYS:
        rows = frame.get(key)
        if isinstance(rows, list) and rows and all(isinstance(row, list) for row in rows):
            if not names and key == "values":  # Google Sheets
                names, rows = column_names(rows[0]), rows[1:]
            if names:
                yield from (dict(zip(names, row, strict=False)) for row in rows)
                return
