"""Write tables that open in a spreadsheet with every cell still text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import xlsxwriter

Row = Sequence[object]

_LONGEST_CELL = 32_767  # in Excel
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def to_csv(rows: Iterable[Row]) -> bytes:
    """Return UTF-8 with a byte order mark, without which Excel misreads accents."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_defused(cell) for cell in row] for row in rows)
    return buffer.getvalue().encode("utf-8-sig", "replace")


def to_xlsx(rows: Iterable[Row]) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, int | float):
                    sheet.write_number(number, column, cell)
                elif cell:
                    sheet.write_string(number, column, _fitted(str(cell)))
    return buffer.getvalue()


def _fitted(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…"


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
