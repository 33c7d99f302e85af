"""Excel and OpenDocument workbooks. Each sheet is a table of its own."""

import pickle
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import chain, groupby, islice
from operator import itemgetter

from searchui.ingest import limits
from searchui.ingest.failures import DAMAGED, NEEDS_PASSWORD
from searchui.ingest.formats import sheets_parser
from searchui.ingest.formats.grid import Cells, known_names, named_rows
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source
from searchui.ingest.values import clean

_NOTE_ROWS = 10
_REASONS = {sheets_parser.DAMAGED: DAMAGED, sheets_parser.LOCKED: NEEDS_PASSWORD}
_TOO_LARGE = (
    f"It needs more than {limits.WORKBOOK_MEMORY_BYTES // 10**9} GB of memory. "
    "Clear any stray cells far from the table, or save it as CSV."
)


def read(source: Source) -> Iterator[Row | Skipped]:
    notes: dict[str, list[tuple[str, Cells]]] = {}
    has_table = False
    with closing(_rows(source)) as rows:
        for (_, name), group in groupby(rows, itemgetter(0)):
            table = f"{source.name}/{clean(name)}"
            grid = ((f"row {number}", cells) for _, number, cells in group)
            top = list(islice(grid, _NOTE_ROWS))
            if not top[0][1]:  # whoever loads the file may not know what it would publish
                yield Skipped(table, "", "This sheet is hidden. Unhide it to load it.")
            elif len(top) < _NOTE_ROWS and all(_is_note(cells) for _, cells in top):
                notes[table] = top
            else:
                has_table = True
                yield from named_rows(table, chain(top, grid), is_ragged=True)
    for table, top in notes.items():
        if has_table:
            yield Skipped(table, top[0][0], "This sheet holds a few notes rather than a table.")
        else:
            yield from named_rows(table, top, is_ragged=True)


def _is_note(cells: Cells) -> bool:
    return sum(cell != "" for cell in cells) == 1 and not known_names(cells)


def _rows(source: Source) -> Generator[tuple[tuple[int, str], int, Cells], None, None]:
    """Yield the sheet, number and cells of each row that is not empty; of a hidden sheet, no cells.

    Calamine allots a sheet's whole rectangle, and aborts if it cannot. One stray cell far from the
    rest is enough, so it runs in a process of its own with bounded memory.
    """
    content = source.whole()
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
