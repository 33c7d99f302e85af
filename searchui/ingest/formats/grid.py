"""Rows of cells, from a sheet or a CSV file: find the header and name each cell."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from searchui.ingest import limits
from searchui.ingest.dates import date_readings
from searchui.ingest.formats.grid_layouts import (
    Cells,
    Line,
    labelled_rows,
    opening_label,
    without_subheaders,
)
from searchui.ingest.names import KNOWN_NAMES, normalise
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.values import as_link, number_readings, scalar

TOP_ROWS = 30  # in which the header is looked for
_LONGEST_NAME = 100


def named_rows(
    source: str, grid: Iterable[Line], is_ragged: bool = False
) -> Iterator[Row | Skipped]:
    """Yield a row for each (place, cells) under the header.

    In a sheet a cell past the header is a column without a name (`is_ragged`). In a CSV file it
    shows that the row's cells have slipped into the wrong columns.
    """
    rest = (row for row in grid if isinstance(row, Skipped) or not _is_blank(row[1]))
    top = without_subheaders(list(islice(rest, TOP_ROWS)))
    if opening := opening_label([row[1] for row in top if not isinstance(row, Skipped)]):
        yield from labelled_rows(source, chain(top, rest), opening)
        return
    readable = [row for row in top if not isinstance(row, Skipped)]
    found = find_header([cells for _, cells in readable])
    header = [] if found is None else readable[found][1]
    start = 0 if found is None else top.index(readable[found]) + 1
    for above in top[: max(start - 1, 0)]:
        if isinstance(above, Skipped):
            yield above
        elif _filled(above[1]) > 2:  # fewer make a caption, such as "Exported:", "1 May"
            yield Skipped(source, above[0], "It lies above the row that names the columns.")

    names = _names(header, len(header))
    for row in chain(top[start:], rest):
        if isinstance(row, Skipped):
            yield row
            continue
        place, cells = row
        if len(cells) > len(names) and not _is_blank(cells[len(names) :]):
            if header and not is_ragged:
                reason = f"It has {len(cells)} cells, and the header has {len(names)}."
                yield Skipped(source, place, reason)
                continue
            names = _names(header, len(cells))
        if cells != header:  # repeated where files were joined
            size = sum(len(cell) for cell in cells if type(cell) is str)
            yield Row(source, place, dict(zip(names, cells, strict=False)), size)


def find_header(rows: Sequence[Cells]) -> int | None:
    """Return the index of the row that names the columns, or None if the data starts at once."""
    if not rows:
        return None
    # A caption above the table fills fewer cells than the table's own rows do.
    usual = sorted(map(_filled, rows))[len(rows) * 3 // 4]
    wide = [index for index, cells in enumerate(rows) if _filled(cells) > usual / 2]
    named = [index for index, cells in enumerate(rows) if known_names(cells) > (index > wide[0])]
    likely = [i for i in named if i in wide or known_names(rows[i]) > 1]
    if likely:
        return max(likely, key=lambda index: known_names(rows[index]))
    if any(map(_is_data, rows[wide[0]])) or (usual == 1 and _is_remark(rows[wide[0]])):
        return next((index for index in named if index < wide[0]), None)
    return wide[0]


def known_names(cells: Cells) -> int:
    short = {cell for cell in cells if isinstance(cell, str) and len(cell) < _LONGEST_NAME}
    return len(KNOWN_NAMES.intersection(map(normalise, short)))


def _is_data(cell: Any) -> bool:
    value = scalar(cell)
    number = number_readings(value)[0]
    if number is not None:
        return not 1900 <= number <= 2100  # years often head columns
    text = str(value)
    is_sentence = len(text) > _LONGEST_NAME or (text.endswith(".") and text.count(" ") > 2)
    return (is_sentence and "?" not in text) or bool(as_link(text)) or any(date_readings(text))


def _is_remark(cells: Cells) -> bool:
    """In a lone column, a few words that ask nothing are as likely a row as its name."""
    text = " ".join(map(str, cells)).strip()
    return text.count(" ") >= 2 and not text.endswith(("?", ":"))


def _is_blank(cells: Cells) -> bool:
    return not any(cell.strip(" \t\n\xa0\0\x1a") if type(cell) is str else True for cell in cells)


def _filled(cells: Cells) -> int:
    return sum(not _is_blank([cell]) for cell in cells)


def _names(header: Cells, width: int) -> list[str]:
    """Name blank headers by their position, and number those that repeat."""
    if width > limits.COLUMNS:
        raise ReadError(limits.TOO_MANY_COLUMNS)
    names: dict[str, None] = {}
    for index in range(width):
        written = str(scalar(header[index])) if index < len(header) else ""
        name = base = " ".join(written.replace("\ufeff", "").split()) or f"Column {index + 1}"
        repeat = 1
        while name in names:
            repeat += 1
            name = f"{base} {repeat}"
        names[name] = None
    return list(names)
