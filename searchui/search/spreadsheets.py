"""Write tables that open in a spreadsheet with every cell still text, a few rows at a time."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

Row = Sequence[object]

CHUNK = 256 * 1024  # characters or bytes that are handed on at once
SHEET_ROWS, _LONGEST_CELL, _EXACT_BELOW = 1_048_576, 32_767, 10**15  # in Excel
_ROWS_A_TURN = 1000
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def chunked(pieces: Iterable[str]) -> Iterator[bytes]:
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        if (size := size + len(piece)) >= CHUNK:
            yield "".join(held).encode("utf-8", "replace")
            held, size = [], 0
    yield "".join(held).encode("utf-8", "replace")


def to_csv(rows: Iterable[Row]) -> Iterator[bytes]:
    """Write UTF-8 with a byte order mark, without which Excel misreads accents."""

    def lines() -> Iterator[str]:
        yield "\ufeff"
        for row in rows:
            csv.writer(line := io.StringIO()).writerow(map(_defused, row))
            yield line.getvalue()

    return chunked(lines())


def to_xlsx(rows: Iterable[Row]) -> Iterator[bytes]:
    """Build a workbook on disk, and send it. Meanwhile empty chunks let others take a turn.

    The first row is the heading. Rows that a sheet has no room for go on in another.
    """
    import xlsxwriter  # slow to import

    heading = next(body := iter(rows))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.xlsx")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(path, options) as workbook:
            bold, first = workbook.add_format({"bold": True}), list(islice(body, 1))
            while first or not workbook.worksheets():
                sheet = workbook.add_worksheet()
                sheet.freeze_panes(1, 0)
                sheet.set_row(0, None, bold)
                for number, row in enumerate(islice(chain([heading], first, body), SHEET_ROWS)):
                    _write_row(sheet, number, row)
                    if not number % _ROWS_A_TURN:
                        yield b""
                first = list(islice(body, 1))
        with path.open("rb") as file:
            yield from iter(lambda: file.read(CHUNK), b"")


def _write_row(sheet: Any, number: int, row: Row) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, int | float) and abs(cell) < _EXACT_BELOW:
            sheet.write_number(number, column, cell)
        elif cell:
            text = _fitted(str(cell))
            if text.startswith("<r>"):  # XlsxWriter would take it for XML of its own
                sheet.write_rich_string(number, column, text[0], text[1], text[2:])
            else:
                sheet.write_string(number, column, text)


def _fitted(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…"


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
