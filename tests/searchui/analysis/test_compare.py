import html
import json
import re
from collections import Counter

import numpy as np
import pytest

from searchui.analysis.axes import AxisOptions, Variable, axis_of
from tests.searchui.analysis.test_exports import csv_rows, ids

PAGE, API = "/c/tickets/compare/", "/api/collections/tickets/compare"
TOP = {4: 1, 5: 1, 2: 2, 3: 3}
FIGURE = re.compile(r'<a href="([^"]*/compare/documents/[^"]*)"[^>]*>([\d,]+)</a>')


def axis(kind, texts, most=60, unit=None):
    distinct, codes = np.unique(texts, return_inverse=True)
    variable = Variable("x", kind, len(texts), np.arange(len(texts)), codes, distinct.tolist())
    return axis_of(variable, AxisOptions(most, most, most, unit))


def days(first, count, each=1):
    return (np.datetime64(first) + np.arange(count)).astype(str).repeat(each).tolist()


@pytest.mark.parametrize(
    ("field", "values_of"),
    [
        ("product", lambda row: [{"phone": "Phone"}.get(row.get("product"), row.get("product"))]),
        ("TAGS", lambda row: row["tags"]),
        ("minutes", lambda row: [str(row["minutes"])]),
        ("date", lambda row: [row["date"][:7]] if "-" in row.get("date", "") else []),
    ],
)
def test_the_counts_are_those_of_the_documents(client, tickets, rows, field, values_of):
    table = client.get(API, {"by": field}).json()
    assert {row["id"] for row in table["rows"]} == {1, 2, 3}
    for row in table["rows"]:
        own = [list(filter(None, values_of(r))) for r in rows if TOP[r["home"]] == row["id"]]
        assert row["counts"] == Counter(value for values in own for value in values)
        assert (row["documents"], row["other"] + row["missing"]) == (len(own), own.count([]))


@pytest.mark.parametrize(
    "asked",
    [
        {"by": "date", "f": "date=2023-04..2023-05", "topic": 3, "unit": "week"},
        {"by": "product", "topic": 1},
        {"by": "tags", "q": "luggage"},
        {"by": "minutes", "topic": 1, "f": "minutes=0..499"},
        {"by": "product", "q": "ticket", "of": "categories"},
    ],
)
def test_each_figure_leads_to_exactly_its_documents(client, tickets, asked):
    figures = FIGURE.findall(client.get(PAGE, asked).text)
    assert len(figures) > 5
    for address, figure in figures[::-3]:
        listed = client.get(html.unescape(address)).context
        assert listed["page"].paginator.count == int(figure)
        assert len(set(ids(client.get(listed["exports"]["JSON"])))) == int(figure)


def test_a_vague_date_is_in_no_finer_column(client, tickets, rows):
    cell, vague = f"{API}/documents", [row["id"] for row in rows if row.get("date") == "2023"]
    january = [row["id"] for row in rows if row.get("date", "").startswith("2023-01")]
    assert ids(client.get(cell, {"column": "2023-01"})) == january
    assert ids(client.get(cell, {"rest": "other"})) == vague
    assert {*vague} < {*ids(client.get(cell, {"column": "2023", "unit": "year"}))}


def test_a_cell_can_be_searched(client, tickets):
    listed = client.get(f"{PAGE}documents/", {"by": "product", "row": 1, "column": "phone"}).context
    search = client.get(listed["results"].replace("/?", "/documents.json?"))
    assert ids(search) == ids(client.get(listed["exports"]["JSON"])) != []


def test_more_matches_can_be_categorised(client, tickets):
    page = client.get(PAGE, {"q": "ticket", "of": "categories", "limit": 100}).text
    wider = client.get(html.unescape(re.search(r'href="([^"]*)">take 160<', page)[1])).text
    assert ">160 documents</a>." in wider


def test_the_table_exports_as_counts_or_shares(client, tickets):
    def table(**asked):
        data = client.get("/c/tickets/compare.csv", {"by": "product", **asked}).content
        assert data == client.get(API, {"by": "product", "format": "csv", **asked}).content
        return {row["topic by product"]: row for row in csv_rows(data)}

    counts, shares = table(), table(show="column")
    assert (
        counts["'=Luggage"]["web"] == counts["All documents"]["web"] == shares["'=Luggage"]["All"]
    )
    assert (shares["'=Luggage"]["web"], shares["Seats"]["web"]) == ("1.0", "0.0")
    assert table(show="row")["'=Luggage"]["web"] == "1.0"


@pytest.mark.parametrize(
    ("dates", "unit", "columns"),
    [
        (days("2024-03-01", 10, 30), "day", 10),
        (days("2024-01-01", 140, 5), "week", 20),
        (days("2022-01-01", 730), "month", 24),
        ([*days("2022-01-01", 730), "1900-01-01", "9999-12-31"], "month", 24),
        (days("2010-01-01", 3650), "year", 10),
        (["2023-01", "2023-02"] * 500, "month", 2),
        (["2022", "2023"] * 500 + days("2023-01-01", 365), "year", 2),
    ],
)
def test_time_is_divided_as_fits(dates, unit, columns):
    divided = axis("date", dates)
    assert (divided.unit, len(divided.columns)) == (unit, columns)
    assert divided.totals.sum() == len(dates)


def test_a_week_starts_on_monday_and_the_latest_periods_are_kept():
    divided = axis("date", [*days("1969-12-22", 21), "no date"], most=2, unit="week")
    assert [c.value for c in divided.columns] == [
        "1969-12-29..1970-01-04",
        "1970-01-05..1970-01-11",
    ]
    assert divided.totals.tolist() == [7, 7, 8, 0]


@pytest.mark.parametrize("seed", range(20))
def test_ranges_hold_what_their_names_say(seed):
    chance = np.random.default_rng(seed)
    numbers = (chance.lognormal(seed % 5, seed % 3 + 0.1, 300) - seed).round(seed % 4)
    divided = axis("number", list(map(str, numbers)), most=1 + seed)
    assert len(divided.columns) <= 1 + seed
    for column, total in zip(divided.columns, divided.totals, strict=False):
        ends = list(map(float, column.value.split("..")))
        assert total == ((ends[0] <= numbers) & (numbers <= ends[-1])).sum() > 0
    assert divided.totals[:-2].sum() == 300


def test_bad_requests_name_their_fault(client, tickets):
    for asked in ({"by": "x"}, {"unit": "eon"}, {"topic": 99}, {"since": "2023-13-01"}):
        assert client.get(API, asked).json()["field"] == next(iter(asked))
        assert client.get(PAGE, asked).status_code == 400
    for part in ("row", "column"):
        assert client.get(f"{API}/documents", {part: "9"}).json()["field"] == part


@pytest.mark.parametrize("rows", [[], [{"text": "one"}], [{"text": "one", "kind": "<b>"}]])
def test_a_collection_with_little_to_compare_says_so(client, load, rows):
    load(rows)
    for view in ("compare", "rising"):
        page = client.get(f"/c/docs/{view}/")
        assert (page.status_code, 'class="empty"' in page.text) == (200, True)
        assert "<b>" not in page.text
        assert client.get(f"/c/docs/{view}.xlsx").status_code == 200
    assert client.get("/api/collections/docs/compare").json()["rows"] == []
    assert json.loads(client.get("/api/collections/docs/rising").content) == {"topics": []}
