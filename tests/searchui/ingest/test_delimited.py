import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from searchui.ingest import limits

PLAIN = (
    "id,title,text\n"
    "007,Café society,The café on the corner serves crème brûlée – “the best” in town.\n"
    "8,Rivers,The river floods every spring\n"
)
EXPECTED = [
    ("007", "Café society", "The café on the corner serves crème brûlée – “the best” in town."),
    ("8", "Rivers", "The river floods every spring"),
]


def parts(records):
    return [(record.id, record.title, record.text) for record in records]


FORMS = {
    **{name: PLAIN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "pipes": PLAIN.replace(",", "|"),
    "spaces after commas": PLAIN.replace(",", ", "),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "declared separator": "sep=;\n" + PLAIN.replace(",", ";"),
    "title above": "My export\n\n" + PLAIN,
    "padded title above": "Title,,\nExported:,1 May 2024,\n,,\n" + PLAIN,
    "empty rows": PLAIN.replace("\n", "\n\n,,\n"),
    "capitals": PLAIN.replace("id,title,text", "ID, Title ,TEXT"),
    "no final newline": PLAIN.rstrip(),
    "end-of-file mark": PLAIN + "\x1a",
    "trailing commas": PLAIN.replace("\n", ",,\n"),
    "header repeated": PLAIN.replace("8,", "id,title,text\n8,"),
    "guarded id": PLAIN.replace("007", '="007"'),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_documents(records, form):
    found = records("export.CSV", FORMS[form])
    assert parts(found) == EXPECTED
    assert [record.fields for record in found] == [{}, {}]


@pytest.mark.parametrize("name", ["export.txt", "export.xls", "export.tsv", "pasted"])
def test_excels_unicode_text_is_a_table_under_any_name(records, name):
    assert parts(records(name, PLAIN.replace(",", "\t").encode("utf-16"))) == EXPECTED


def test_the_encoding_is_found_after_a_long_stretch_of_ascii(records):
    content = PLAIN.replace("007,", f"1,Filler,{'plain words ' * 30_000}\n007,")
    assert parts(records("a.csv", content.encode("cp1252")))[1:] == EXPECTED


def test_a_long_cell_with_line_breaks_is_loaded_whole(records):
    text = "a line, with a comma\n" * 10_000 + "the end"
    first, second = records("a.csv", f'title,text\nLong,"{text}"\nNext,short\n')
    assert first.text == text
    assert second.place == "line 10003"


def test_an_open_quote_spoils_only_its_own_line(outcome):
    found, skipped = outcome(
        "a.csv", 'title,text\nA,one\nB,"two\nC,three\nD,"four, too"\nE,"5\nF,6'
    )
    assert [record.title for record in found] == ["A", "C", "D", "F"]
    assert [skip.place for skip in skipped] == ["line 3", "line 6"]
    assert "quote" in skipped[0].reason


def test_quotes_that_never_close_are_refused_without_rereading_for_ever(outcome):
    _, skipped = outcome("a.csv", "a,b,c\n" + 'x",y,"z\n' * 5000)
    assert len(skipped) < 20
    assert "Too many quotes" in skipped[-1].reason


def test_quotes_that_break_the_rules_in_the_usual_ways(records):
    assert records("a.tsv", 'title\ttext\nA\t"Hi," he said\n')[0].text == '"Hi," he said'
    assert records("a.csv", 'title,text\nA,"say \\"hi\\", now"\n')[0].text == 'say "hi", now'


def test_a_row_whose_cells_have_slipped_is_reported(outcome):
    found, (skip,) = outcome("a.csv", "title,text\nA,one\nB,two, unquoted\nC\n")
    assert [record.title for record in found] == ["A", "C"]
    assert (skip.place, skip.reason) == ("line 3", "It has 3 cells, and the header has 2.")


def test_blank_and_repeated_headers_keep_their_cells(records):
    (record,) = records("a.csv", "title,text,,note,note\nA,one,x,y,z\n")
    assert record.fields == {"Column 3": "x", "note": "y", "note 2": "z"}


def test_a_file_with_no_header_keeps_its_first_row(records):
    found = records(
        "a.csv", "1,Rivers,The river floods every spring.\n2,Hills,The hills are green."
    )
    assert [record.title for record in found] == ["Rivers", "Hills"]


def test_one_column_whose_cells_hold_commas(records):
    found = records("a.csv", "text\nred, green\nblue\none, two, three\n")
    assert [record.text for record in found] == ["red, green", "blue", "one, two, three"]


def test_a_row_over_the_limit_is_skipped(outcome, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    found, (skip,) = outcome("a.csv", f"title,text\nA,{'x' * 200_000}\nB,short\n")
    assert ([r.title for r in found], skip.place) == (["B"], "line 2")
    assert skip.reason == limits.DOCUMENT_TOO_LONG


cells = st.text('ab ,;\t"\n|é', min_size=1, max_size=12).map(lambda text: f"x{text}x")


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(cells, min_size=1, max_size=8), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(records, texts, delimiter):
    content = io.StringIO()
    rows = [("id", "text"), *enumerate(texts)]
    csv.writer(content, delimiter=delimiter).writerows(rows)
    assert [record.text for record in records("a.csv", content.getvalue())] == texts
