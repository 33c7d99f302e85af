import datetime
import json

import pytest

from searchui.ingest import Columns, guess_language, iso_date, limits, list_files, preview
from tests.corpus import json_lines
from tests.searchui.ingest.files import xlsx, zipped

FIRST_OF_FEBRUARY = datetime.date(2024, 2, 1)


def column(name, values):
    return json_lines({"text": "Words", name: value} for value in values)


def test_short_columns_are_neither_title_nor_text(records):
    rows = [{"id": f"a/{n}", "text": f"Site {n}", "topic": f"Topic {n}"} for n in range(5)]
    record = records("a.jsonl", json_lines(rows))[0]
    assert (record.title, record.text, record.field_types) == ("", "Site 0", {"topic": "keyword"})


def test_unfamiliar_names_are_guessed_from_their_values(write):
    rows = [
        f"{n},u{n},Ada Lee{n},Blue kettle {n},It boils water very quickly and quietly {n},"
        f"https://example.org/{n},2024-02-0{n},{n}.5"
        for n in range(1, 6)
    ]
    header = "review_id,user_id,author,product,verdict,page,when,stars"
    [seen] = preview(list_files(write("a.csv", "\n".join([header, *rows])))).samples.values()
    types = {"user_id": "keyword", "author": "keyword", "stars": "number"}
    assert seen.columns == Columns(
        "review_id", "product", ("verdict",), "page", "when", None, types
    )
    assert (",".join(seen.correction.names), len(seen.records)) == (header, 5)
    assert Columns.from_dict(json.loads(json.dumps(seen.columns.as_dict()))) == seen.columns


def test_corrections_replace_the_guesses(records):
    content = "id,title,text,Notes,year,room\n1,A,one,two,2020,12"
    asked = {"id": "", "title": "ID", "text": ("notes", "text"), "date": ""}
    (record,) = records("a.csv", content, **asked, types={"room": "keyword"})
    assert (record.id, record.title, record.text, record.date) == (None, "1", "two\n\none", None)
    assert record.fields == {"title": "A", "year": 2020, "room": "12"}


def test_a_correction_that_names_no_column(outcome):
    found, (skip,) = outcome("a.csv", "a,b,empty\nx,y,\nz,w,", title="c")
    assert (found, skip.reason) == ([], "It has no column “c”. Its columns are: a, b, empty.")


def test_keys_that_first_appear_late(records):
    rows = [{"text": "early"}] * 2500 + [{"title": "Late", "body": "words", "pages": 3, "by": "x"}]
    last = records("a.jsonl", json_lines(rows))[-1]
    assert (last.title, last.text, last.fields) == ("Late", "words", {"pages": 3, "by": "x"})
    assert records("a.jsonl", json_lines(rows), title="by")[-1].title == "x"


def test_rows_past_the_limit_on_columns_are_reported(outcome, monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 5)
    found, skipped = outcome("a.jsonl", json_lines({"text": "a", f"k{n}": n} for n in range(9)))
    assert (len(found), len(skipped)) == (4, 5)


def test_a_value_that_does_not_fit_is_kept_as_written(records):
    found = records("a.jsonl", column("pages", [1, "2", 3, 4, 5, "n/a", "about 40"]))
    assert [record.fields for record in found[1::4]] == [
        {"pages": 2},
        {"pages (as written)": "n/a"},
    ]
    assert found[-1].fields == {"pages (as written)": "about 40"}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["1,234", "2,500.5"], [1234, 2500.5]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1.234", "0.125", "−3", "1e+03"], [1.234, 0.125, -3, 1000]),
        (["1 234,5", "１２"], [1234.5, 12]),
        (["1", "#DIV/0!", "3"], [1, "#DIV/0!", 3]),
        (["007", "012"], ["007", "012"]),
        (["12345678901234567890"], ["12345678901234567890"]),
        (["1,234", "5,678"], ["1,234", "5,678"]),
    ],
)
def test_numbers_follow_their_column(records, written, expected):
    found = records("a.jsonl", column("amount", written))
    assert [value for record in found for value in record.fields.values()] == expected


@pytest.mark.parametrize(
    "written",
    [
        *("2024-02-01", "2024/2/1", "20240201", "2024-02-01T23:30:00.5-05:00", "2024年2月1日"),
        *("1 February 2024", "Feb 1st, 2024", "01-Feb-24", "1. Februar 2024", "01.02.2024"),
        *("1 de febrero de 2024", "Thu, 01 Feb 2024 10:00:00 GMT", "2024-02", 1706788800, 45323),
    ],
)
def test_dates_in_their_usual_forms(records, written):
    assert records("a.jsonl", column("date", [written]))[0].date == FIRST_OF_FEBRUARY


def test_a_time_of_day_and_a_false_date_are_kept_as_written(records):
    written = ["2024-02-01 10:30", "2024-02-31"]
    found = records("a.jsonl", column("date", written))
    assert [record.date for record in found] == [FIRST_OF_FEBRUARY, None]
    assert [record.fields["date (as written)"] for record in found] == written


@pytest.mark.parametrize(("last", "month"), [("25/12/2024", 2), ("12/25/2024", 1)])
def test_the_last_row_can_settle_the_order_of_day_and_month(records, last, month):
    assert records("a.jsonl", column("date", ["01/02/2024"] * 2500 + [last]))[0].date.month == month


@pytest.mark.parametrize("others", [[], ["25/12/2024", "12/25/2024"]])
def test_an_unsettled_date_is_asked_about(outcome, records, write, others):
    content = column("date", ["01/02/2024", *others])
    _, (skip,) = outcome("a.jsonl", content)
    assert skip.place == "line 1"
    assert "01/02/2024 in the column “date” may be 1 February or 2 January" in skip.reason
    [seen] = preview(list_files(write("a.jsonl", content))).samples.values()
    assert (seen.ambiguous_date, len(seen.records)) == (skip.reason, 1 + len(others))
    assert records("a.jsonl", content, day_first=True)[0].date == FIRST_OF_FEBRUARY
    assert records("a.jsonl", content, day_first=False)[0].date == datetime.date(2024, 1, 2)


@pytest.mark.parametrize(
    "link", ["javascript:alert(1)", "file:///a", "//example.org", "http://", "http://a\nb"]
)
def test_only_web_addresses_become_links(records, link):
    good, bad = records("a.jsonl", column("url", ["HTTPS://example.org/é", link]))
    assert (good.url, bad.url) == ("HTTPS://example.org/é", "")
    assert bad.fields == {"url (as written)": link}


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "The river rose in the night, and by morning it had covered all of the fields."),
        ("en", "Kettle SKU 12 de luxe"),
        ("en", ""),
        ("es", "El río creció por la noche y, cuando llegó el día, ya había cubierto los campos."),
        ("es", "El río pasa por la ciudad y los niños juegan en la orilla."),
        ("pt", "O rio subiu durante a noite e, quando o dia chegou, já não havia mais os campos."),
        ("fr", "La rivière est montée dans la nuit et, au matin, elle avait couvert les champs."),
        ("de", "Der Fluss stieg in der Nacht, und am Morgen hatte er die Felder schon bedeckt."),
        ("ru", "Река поднялась за ночь, и к утру она уже была на всех полях, но не в городе."),
        ("ja", "川は夜のうちに増水し、朝には畑を覆っていた。"),
        ("zh", "河水在夜里上涨，到早上已经淹没了田地。"),
    ],
)
def test_the_language(code, text):
    assert guess_language([text]) == code


def test_the_first_of_several_links(records):
    links = [
        "https://example.org/a; https://example.org/b",
        ["<Go to>://1", "https://example.org/a"],
    ]
    assert {r.url for r in records("a.jsonl", column("url", links))} == {"https://example.org/a"}


ID_FILES = {
    "a.jsonl": lambda ids: column("id", ids),
    "a.json": lambda ids: json.dumps({id_: {"text": "Words"} for id_ in ids}),
    "a.csv": lambda ids: "id,text\n" + "".join(f"{id_},Words\n" for id_ in ids),
    "a.xlsx": lambda ids: xlsx({"Sheet": [["id", "text"], *([id_, "Words"] for id_ in ids)]}),
    "a.xml": lambda ids: "<a>{}</a>".format(
        "".join(f"<doc><id>{id_}</id><text>Words</text></doc>" for id_ in ids)
    ),
    "a.ris": lambda ids: "".join(f"TY  - GEN\nID  - {id_}\nTI  - Words\nER  - \n" for id_ in ids),
    "a.bib": lambda ids: "".join(f"@misc{{{id_}, title={{Words}}}}\n" for id_ in ids),
    "a.zip": lambda ids: zipped(
        {f"{n}.md": f"---\nid: {i}\n---\nWords" for n, i in enumerate(ids)}
    ),
}


@pytest.mark.parametrize("name", ID_FILES)
@pytest.mark.parametrize("ids", ["2.0 3.0", "2 2.0 007 7 1.10 1.1 1e3 1000"])
def test_an_id_is_kept_as_written(records, name, ids):
    assert [record.id for record in records(name, ID_FILES[name](ids.split()))] == ids.split()


def test_a_file_name_is_kept_as_its_id(records):
    assert records("python-3.0", "Words of a release")[0].id == "python-3.0"


def test_a_release_number_is_no_date(records):
    (record,) = records("a.jsonl", column("release", ["1.2.10"]))
    assert (record.date, record.fields) == (None, {"release": "1.2.10"})


def test_a_lone_column_of_remarks_keeps_its_first_row(records):
    remarks = ["the first remark", "a word about price", "a word about speed"]
    for header in ([], ["Comment"], ["What do you think?"]):
        found = records("a.csv", "\n".join(header + remarks))
        assert [record.title + record.text for record in found] == remarks


def test_a_usual_name_does_not_make_a_constant_the_text(records):
    rows = [f"{n},By phone,The printer on floor {n} jams whenever it is asked" for n in range(40)]
    first, *_ = records("a.csv", "\n".join(["Ref,Answer,Problem", *rows]))
    assert (first.id, first.text[:11], first.fields) == ("0", "The printer", {"Answer": "By phone"})


def test_a_column_of_html_loses_its_markup_but_text_about_html_keeps_it(records):
    pages = ['<p class="a">Tea&nbsp;&amp; <b>cake</b></p>', "<div>Buns</div>", "Plain"]
    texts = [record.text.split() for record in records("a.jsonl", column("text", pages))]
    assert texts == [["Tea", "&", "cake"], ["Buns"], ["Plain"]]
    lessons = ["<p> opens a paragraph", "Use <b>bold</b> seldom", "Plain"]
    assert [record.text for record in records("a.jsonl", column("text", lessons))] == lessons


def test_a_stray_byte_spoils_only_its_line(outcome):
    good = '{"text": "México"}\n'
    found, (skip,) = outcome("a.jsonl", good.encode() + good.encode("cp1252") + good.encode() * 99)
    assert {record.text for record in found} == {"México"}
    assert (len(found), skip.place, "UTF-8" in skip.reason) == (100, "line 2", True)


@pytest.mark.parametrize(
    ("values", "known"),
    [
        ({"date": "2021"}, "2021"),
        ({"date": 2021}, "2021"),
        ({"date": "March 2021"}, "2021-03"),
        ({"date": "03/2021"}, "2021-03"),
        ({"date": "2021-01-01"}, "2021-01-01"),
        ({"date": "2021-01-01", "date_precision": "year"}, "2021"),
        ({"date": "2021-05-06", "date_precision": "year"}, "2021-05-06"),
    ],
)
def test_a_date_keeps_its_precision(records, values, known):
    [record] = records("a.jsonl", json_lines([{"text": "Words", **values}]))
    assert (iso_date(record.date, record.date_precision), record.fields) == (known, {})
