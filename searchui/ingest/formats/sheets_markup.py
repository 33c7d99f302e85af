"""What many programs export as ".xls": an HTML table, or Excel 2003's XML."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from searchui.ingest import limits
from searchui.ingest.formats import html_text
from searchui.ingest.formats.grid_layouts import Cells
from searchui.ingest.formats.package import attribute, parse_xml
from searchui.ingest.formats.sheets import Sheet, tables
from searchui.ingest.formats.sheets_hidden import Hidden
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source, check_size

_LINE_END = re.compile(r"<br\b|</(?:p|div|li)>", re.IGNORECASE)


def read(source: Source) -> Iterator[Row | Skipped]:
    blocks, size = [], 0
    for block in source.blocks():
        blocks.append(block)
        check_size(size := size + len(block), limits.PACKAGE_TEXT_BYTES)
    markup = "".join(blocks)
    is_xml = re.search(r"<(\w+:)?Workbook[\s>]", markup[:8192])
    return tables(source, _worksheets(markup) if is_xml else _html_tables(markup))


def _worksheets(markup: str) -> Iterator[Sheet]:
    root = parse_xml(re.sub(r"<\?xml\s[^>]*>", "", markup, count=1).encode())
    for sheet in root.iterfind("{*}Worksheet"):
        rows = list(_placed(sheet.findall("{*}Table/{*}Row"), "Span"))
        columns = _placed(sheet.findall("{*}Table/{*}Column"), "Span")
        hidden = Hidden(
            [span for span, column in columns if attribute(column, "Hidden") == "1"],
            sum(attribute(row, "Hidden") == "1" for _, row in rows),
        )
        is_shown = "Hidden" not in sheet.findtext("*/{*}Visible", "")
        cells = ((span.start + 1, _cells(row)) for span, row in rows)
        yield Sheet(attribute(sheet, "Name"), cells if is_shown else None, hidden)


def _placed(elements: list[Element], further: str) -> Iterator[tuple[range, Element]]:
    """Each follows the one before unless it states its index, and may cover `further` places."""
    end = 0
    for element in elements:
        start = int(attribute(element, "Index") or end + 1) - 1
        end = start + 1 + int(attribute(element, further) or 0)
        yield range(start, end), element


def _cells(row: Element) -> Cells:
    cells: list[Any] = []
    for span, cell in _placed(row.findall("{*}Cell"), "MergeAcross"):
        if (data := cell.find("{*}Data")) is not None:
            text, kind = "".join(data.itertext()), attribute(data, "Type")
            value = float(text) if kind == "Number" and text else text.removesuffix("T00:00:00.000")
            _put(cells, span.start, value)
    return cells


def _html_tables(markup: str) -> Iterator[Sheet]:
    page = html_text.parse(_LINE_END.sub("\u2028\\g<0>", markup)).document
    for element in html_text.select(page, "script, style"):
        element.remove()
    # One that holds another only lays out the page.
    found = [t for t in html_text.select(page, "table") if not t.query_selector("table")]
    if not found:
        raise ReadError("It is a web page with no table in it. Save it as XLSX, or name it .html.")
    for number, table in enumerate(found, 1):
        yield Sheet(f"Table {number}" if len(found) > 1 else "", _html_rows(table), Hidden())


def _html_rows(table: Any) -> Iterator[tuple[int, Cells]]:
    below: dict[int, tuple[int, str]] = {}  # column -> the last row that a cell spans, and its text
    for number, row in enumerate(html_text.select(table, "tr"), 1):
        cells: list[str] = []
        for cell in html_text.select(row, "td, th"):
            while (above := below.get(len(cells))) and above[0] >= number:
                cells.append(above[1])
            lines = (" ".join(line.split()) for line in cell.text.split("\u2028"))
            text = "" if cell.matches(html_text.HIDDEN) else "\n".join(filter(None, lines))
            if (rows := _span(cell, "rowspan")) > 1:
                below[len(cells)] = number + rows - 1, text
            _put(cells, len(cells), text)
            cells += [""] * min(_span(cell, "colspan") - 1, limits.COLUMNS)
        yield number, cells


def _span(cell: Any, name: str) -> int:
    written = (cell.getattr(name) or "").strip()[:6]
    return int(written) if written.isdecimal() else 1


def _put(cells: list[Any], column: int, value: Any) -> None:
    if column >= limits.COLUMNS:
        raise ReadError(limits.TOO_MANY_COLUMNS)
    cells += [*[""] * (column - len(cells)), value]
