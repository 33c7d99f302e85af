"""A script: a workbook on standard input, pickled batches of its rows on standard output.

It imports nothing of the project's, so that it starts at once.
"""

import io
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

DAMAGED, LOCKED, TOO_LARGE = 10, 11, 12  # exit statuses
SheetKey = tuple[int, str, tuple[int, ...]]  # its index, its name, and the column of each cell


def main(memory: int) -> int:
    with suppress(ImportError, ValueError):  # Windows and macOS offer no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        rows = _rows(sys.stdin.buffer.read())
        while batch := list(islice(rows, 100)):
            pickle.dump(batch, sys.stdout.buffer)
    except PasswordError:
        return LOCKED
    except (CalamineError, OSError) as error:
        return TOO_LARGE if "limit exceeded" in str(error) else DAMAGED
    return 0


def _rows(content: bytes) -> Iterator[tuple[SheetKey, int, list[Any]]]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    has_links = b"xl/workbook.xml" in content  # the library reads them from .xlsx alone
    for index, about in enumerate(workbook.sheets_metadata):
        name = about.name
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        if about.visible != SheetVisibleEnum.Visible:
            yield (index, name, ()), 0, []
            continue
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False, load_hyperlinks=has_links)
        if sheet.start is None:
            continue
        links = _links(sheet) if has_links else {}
        linked = sorted({column for _, column in links})
        key = index, name, (*range(sheet.start[1], sheet.start[1] + sheet.width), *linked)
        for row, cells in enumerate(sheet.iter_rows()):
            if cells.count("") < len(cells):
                # What a cell links to becomes a further column, unless the cell shows it.
                targets = [links.get((row, column), "") for column in linked]
                hidden = ["" if target in cells else target for target in targets]
                yield key, row + 1, [*cells, *hidden]


def _links(sheet: CalamineSheet) -> dict[tuple[int, int], str]:
    return {link.range[0]: link.target for link in sheet.hyperlinks if link.target}


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
