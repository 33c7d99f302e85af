import datetime
import io
import struct
import sys
import zipfile

import pytest
import xlsxwriter

from tests.searchui.ingest.files import ods, xlsx, zipped
from tests.searchui.ingest.packages import compound


def test_numbers_as_ids_and_a_caption_above_the_header(records):
    rows = {
        2: [None, "Stock list"],
        4: [None, "ID", "Title", "Text", "Price"],
        5: [None, 1001, "Kettle", "Boils water", 2.5],
        7: [None, "007", 1984, "A novel", 0],
    }
    found = records("Book.XLSX", xlsx({"One": rows}))
    assert [(r.place, r.id, r.title, r.fields) for r in found] == [
        ("row 5", "1001", "Kettle", {"Price": 2.5}),
        ("row 7", "007", "1984", {"Price": 0}),
    ]


def test_each_sheet_is_a_table_with_its_own_columns(records):
    book = {
        "One": [["id", "title"], [1, "Kettle"]],
        "Empty": [],
        "Two": [["Headline", "Body", "id"], ["Flood", "The river rose", 1, "no header"]],
    }
    first, second = records("a.xlsx", xlsx(book))
    assert (first.source, first.title) == ("a.xlsx/One", "Kettle")
    assert (second.source, second.title) == ("a.xlsx/Two", "Flood")
    assert second.fields == {"Column 4": "no header"}


def test_opendocument_with_dates(records):
    content = ods([["id", "title", "date"], [1001, "Kettle", datetime.date(2024, 2, 1)]])
    for name in ("a.ods", "no suffix"):
        (record,) = records(name, content)
        assert (record.id, record.date, record.fields) == ("1001", datetime.date(2024, 2, 1), {})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux bounds the parser's memory")
@pytest.mark.parametrize("column", [90, 600])
def test_a_stray_far_cell_is_refused_before_memory_is_spent(outcome, column):
    _, (skip,) = outcome(
        "a.xlsx", xlsx({"One": {1: ["title"], 1_000_000: [None] * column + ["x"]}})
    )
    assert "stray cells" in skip.reason


def test_a_sheet_of_notes_is_reported_unless_it_is_all_there_is(outcome, records):
    notes = {"Notes": [["Exported on the first of May, by hand."]]}
    found, (skip,) = outcome("a.xlsx", xlsx(notes | {"Data": [["title"], ["Kettle"]]}))
    assert ([record.title for record in found], skip.place) == (["Kettle"], "row 1")
    assert records("a.xlsx", xlsx(notes))[0].text.startswith("Exported")


def test_the_link_behind_a_cell(records):
    with zipfile.ZipFile(io.BytesIO(xlsx({"One": [["title"], ["Kettle"]]}))) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    link = '<hyperlinks><hyperlink ref="A2" r:id="h"/></hyperlinks>'
    parts[sheet] = parts[sheet].replace("</sheetData>", f"</sheetData>{link}")
    parts["xl/worksheets/_rels/sheet1.xml.rels"] = (
        '<Relationships><Relationship Id="h" Target="https://example.org/1" TargetMode="External" '
        'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink"/>'
        "</Relationships>"
    )
    (record,) = records("a.xlsx", zipped(parts))
    assert (record.title, record.url) == ("Kettle", "https://example.org/1")


def test_a_damaged_workbook(outcome):
    found, (skip,) = outcome("a.xlsx", xlsx({"One": [["title"], ["x"]]})[:200])
    assert not found
    assert "damaged" in skip.reason


def test_a_hidden_sheet_is_reported_and_not_loaded(outcome):
    book = {"Open": [["title"], ["Kettle"]], "Costs": [["title"], ["Margin"]]}
    found, (skip,) = outcome("a.xlsx", xlsx(book, hidden=["Costs"]))
    assert [record.title for record in found] == ["Kettle"]
    assert str(skip) == "a.xlsx/Costs: This sheet is hidden. Unhide it to load it."


def hiding_xlsx():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(STAFF):
            sheet.write_row(number, 1, row)
        sheet.write_url(1, 2, "https://example.org/pay", string="9")
        sheet.set_column(2, 2, options={"hidden": True})
        sheet.set_row(2, options={"hidden": True})
    return content.getvalue()


def hiding_ods():
    with zipfile.ZipFile(io.BytesIO(ods(STAFF))) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    hide = 'table:visibility="collapse"'
    columns = f"<table:table-column/><table:table-column {hide}/><table:table-row>"
    first, second, third = parts["content.xml"].rpartition("<table:table-row>")
    first = first.replace("<table:table-row>", columns, 1)
    return zipped(parts | {"content.xml": f"{first}{second[:-1]} {hide}>{third}"})


def hiding_xls():
    def record(kind, layout, *values):
        return struct.pack(f"<HH{layout}", kind, struct.calcsize(f"<{layout}"), *values)

    cells = b"".join(
        record(0x204, f"4HB{len(text)}s", r, c, 0, len(text), 0, text.encode())
        for r, row in enumerate(STAFF)
        for c, text in enumerate(row)
    )
    hidden = record(0x7D, "6H", 1, 1, 0, 0, 1, 0) + record(0x208, "6HI", 2, 0, 3, 0, 0, 0, 0x20)
    book = record(0x809, "HH12x", 0x600, 5) + record(0x85, "IHBBs", 37, 0, 1, 0, b"A")
    sheet = record(0x809, "HH12x", 0x600, 0x10) + hidden + cells
    return compound({"Workbook": book + record(10, "") + sheet + record(10, "")})


STAFF = [["title", "pay", "room"], ["Cook", "9", "east"], ["Clerk", "8", "west"]]


@pytest.mark.parametrize("make", [hiding_xlsx, hiding_ods, hiding_xls])
def test_a_hidden_column_stays_out_and_hidden_rows_are_counted(outcome, make):
    found, (column, rows) = outcome("a.xls", make())
    assert [(r.title, r.url, r.fields) for r in found] == [
        ("Cook", "", {"room": "east"}),
        ("Clerk", "", {"room": "west"}),
    ]
    assert ("“pay”" in column.reason, "loaded: 1." in rows.reason) == (True, True)
    assert (column.warning, rows.warning) == (True, True)
