"""Excel and OpenDocument workbooks. Each sheet is a table of its own."""

import io
import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

from searchui.ingest import limits
from searchui.ingest.formats.grid import named_rows
from searchui.ingest.formats.packages import open_package
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source
from searchui.ingest.values import clean

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')


def read(source: Source) -> Iterator[Row | Skipped]:
    package = open_package(source)
    if source.head.startswith(b"PK"):
        _check_extent(package)
    try:
        workbook = CalamineWorkbook.from_filelike(package)
    except PasswordError:
        raise ReadError("It needs a password.") from None
    names = [s.name for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    for index, name in enumerate(names):
        sheet = workbook.get_sheet_by_name(name)
        if sheet.start is not None:
            grid = ((f"row {number}", cells) for number, cells in enumerate(sheet.iter_rows(), 1))
            table = f"{source.name}/{clean(name)}" if index else source.name
            yield from named_rows(table, grid, is_ragged=True)


def _check_extent(package: io.BytesIO) -> None:
    """Calamine allots the whole rectangle, so one stray far cell would end the process."""
    with zipfile.ZipFile(package) as parts:
        for name in parts.namelist():
            if "worksheets/" not in name:
                continue
            letters, height = set(), 0
            for cell in _FILLED_CELL.finditer(parts.read(name)):
                letters.add(cell[1])
                height = max(height, int(cell[2]))
            last = max(letters, key=lambda column: (len(column), column), default=b"")
            width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))
            if width * height > limits.SHEET_CELLS:
                raise ReadError(
                    f"A sheet reaches to {last.decode()}{height}, which makes more than "
                    f"{limits.SHEET_CELLS:,} cells. Clear any stray cells, or save it as CSV."
                )
    package.seek(0)
