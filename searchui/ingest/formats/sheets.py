"""Excel and OpenDocument workbooks. Each sheet is a table of its own."""

import pickle
import subprocess
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import NamedTuple

from searchui.ingest import limits
from searchui.ingest.failures import DAMAGED, NEEDS_PASSWORD
from searchui.ingest.formats import sheets_parser
from searchui.ingest.formats.grid import TOP_ROWS, find_header, known_names, named_rows
from searchui.ingest.formats.grid_layouts import Cells
from searchui.ingest.formats.sheets_hidden import Hidden, hidden_in
from searchui.ingest.formats.sheets_parser import SheetKey
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source
from searchui.ingest.values import clean

_NOTE_ROWS = 10
_REASONS = {sheets_parser.DAMAGED: DAMAGED, sheets_parser.LOCKED: NEEDS_PASSWORD}
_TOO_LARGE = (
    f"It needs more than {limits.WORKBOOK_MEMORY_BYTES // 10**9} GB of memory. "
    "Clear any stray cells far from the table, or save it as CSV."
)


class Sheet(NamedTuple):
    """`rows` are numbers and cells, or None if it is hidden. A row's cells lie in `columns`."""

    name: str
    rows: Iterable[tuple[int, Cells]] | None
    hidden: Hidden
    columns: Sequence[int] = range(limits.COLUMNS)


def read(source: Source) -> Iterator[Row | Skipped]:
    content = source.whole()
    with closing(_rows(content)) as rows:
        yield from tables(source, _sheets(content, rows))


def _sheets(content: bytes, rows: Iterator[tuple[SheetKey, int, Cells]]) -> Iterator[Sheet]:
    hidden = None
    for (index, name, columns), group in groupby(rows, itemgetter(0)):
        hidden = hidden or dict(enumerate(hidden_in(content)))  # once it is known to be sound
        numbered = ((number, cells) for _, number, cells in group)
        yield Sheet(name, numbered if columns else None, hidden.get(index, Hidden()), columns)


def tables(source: Source, sheets: Iterable[Sheet]) -> Iterator[Row | Skipped]:
    """What is hidden is reported: whoever loads the file may not know what it would publish."""
    notes: dict[str, list[tuple[str, Cells]]] = {}
    has_table = False
    for sheet in sheets:
        table = f"{source.name}/{clean(sheet.name)}" if sheet.name else source.name
        if sheet.rows is None:
            yield Skipped(table, "", "This sheet is hidden. Unhide it to load it.", warning=True)
            continue
        filled = ((n, cells) for n, cells in sheet.rows if any(cell != "" for cell in cells))
        grid: Iterator[tuple[str, Cells]] = ((f"row {n}", cells) for n, cells in filled)
        top = list(islice(grid, TOP_ROWS))
        unseen = {
            at
            for at, column in enumerate(sheet.columns)
            for span in sheet.hidden.columns
            if column in span
        }
        notices = _notices(sheet, [cells for _, cells in top], unseen)
        grid = chain(top, grid)
        if unseen:
            grid = (
                (place, [c for at, c in enumerate(cells) if at not in unseen])
                for place, cells in grid
            )
        if 0 < len(top) < _NOTE_ROWS and all(_is_note(cells) for _, cells in top):
            notes[table] = list(grid)
        elif top:
            has_table = True
            yield from named_rows(table, grid, is_ragged=True)
        yield from (Skipped(table, "", notice, warning=True) for notice in notices)
    for table, top in notes.items():
        if has_table:
            yield Skipped(table, top[0][0], "This sheet holds a few notes rather than a table.")
        else:
            yield from named_rows(table, top, is_ragged=True)


def _notices(sheet: Sheet, top: list[Cells], unseen: set[int]) -> Iterator[str]:
    found = find_header(top) if unseen else None
    header = dict(enumerate([] if found is None else top[found]))
    used = {at for cells in top for at, cell in enumerate(cells) if cell != ""}
    names = {sheet.columns[at]: header.get(at) for at in sorted(unseen & used, reverse=True)}
    if names:
        listed = ", ".join(
            f"“{names[n]}”" if names[n] else f"column {n + 1}" for n in sorted(names)
        )
        yield f"Hidden columns are left out: {listed}. Unhide them to load them."
    if sheet.hidden.rows:  # most often by a filter that was left on
        yield f"Hidden rows are loaded: {sheet.hidden.rows:,}. Delete them to leave them out."


def _is_note(cells: Cells) -> bool:
    return sum(cell != "" for cell in cells) == 1 and not known_names(cells)


def _rows(content: bytes) -> Generator[tuple[SheetKey, int, Cells], None, None]:
    """Yield the sheet, number and cells of each row that is not empty; of a hidden sheet, no cells.

    Calamine allots a sheet's whole rectangle, and aborts if it cannot. One stray cell far from the
    rest is enough, so it runs in a process of its own with bounded memory.
    """
    command = [sys.executable, "-P", sheets_parser.__file__, str(limits.WORKBOOK_MEMORY_BYTES)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as parser:
        assert parser.stdin and parser.stdout
        try:
            with parser.stdin:
                parser.stdin.write(content)
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    yield from pickle.load(parser.stdout)
            status = parser.wait()
        finally:
            parser.kill()
    if status:
        raise ReadError(_REASONS.get(status, _TOO_LARGE))
