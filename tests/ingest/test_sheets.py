import datetime

from searchui.ingest import limits
from tests.ingest.files import ods, xlsx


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
    assert (first.source, first.title) == ("a.xlsx", "Kettle")
    assert (second.source, second.title) == ("a.xlsx/Two", "Flood")
    assert second.fields == {"Column 4": "no header"}


def test_opendocument_with_dates(records):
    content = ods([["id", "title", "date"], [1001, "Kettle", datetime.date(2024, 2, 1)]])
    for name in ("a.ods", "no suffix"):
        (record,) = records(name, content)
        assert (record.id, record.date, record.fields) == ("1001", datetime.date(2024, 2, 1), {})


def test_a_stray_far_cell_is_refused_before_memory_is_spent(outcome):
    _, (skip,) = outcome("a.xlsx", xlsx({"One": {1: ["title"], 1_000_000: [None] * 600 + ["x"]}}))
    assert "WC1000000" in skip.reason


def test_a_workbook_that_unpacks_past_the_limit_is_refused(outcome, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 1_000_000)
    _, (skip,) = outcome("a.xlsx", xlsx({"One": [["title"], ["x" * 2_000_000]]}))
    assert "more than 1 MB" in skip.reason


def test_a_damaged_workbook(outcome):
    found, (skip,) = outcome("a.xlsx", xlsx({"One": [["title"], ["x"]]})[:200])
    assert not found
    assert "damaged" in skip.reason
