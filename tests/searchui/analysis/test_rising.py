import html
import re

import numpy as np
import pytest

from searchui.analysis.axes import AxisOptions, Variable
from searchui.analysis.rising import rising
from searchui.analysis.scopes import Group, Scope
from tests.searchui.analysis.conftest import give_topics, ticket_rows
from tests.searchui.analysis.test_exports import csv_rows, ids

END = np.datetime64("2024-06-30")


def findings(leaves, dates):
    """Each four leaves make a top group."""
    top = []
    for parent in np.unique(leaves // 4):
        top.append(group := Group(f"top {parent}", ["top"], np.flatnonzero(leaves // 4 == parent)))
        for leaf in np.unique(leaves[group.rows]).tolist():
            rows = np.flatnonzero(leaves == leaf)
            group.children.append(Group(leaf, ["leaf"], rows, above=(group,)))
    everything = np.arange(len(leaves))
    texts, codes = np.unique(dates, return_inverse=True)
    variable = Variable("date", "date", len(leaves), everything, codes, texts.astype(str).tolist())
    return rising(Scope(None, "topics", everything, top), variable, AxisOptions(20, 20, 20))


def background(chance, years, size=3000):
    """Topics of very uneven sizes, and more documents of late."""
    ages = (365 * years * chance.random(size) ** 2).astype(int)
    return (60 * chance.random(size) ** 3).astype(int), END - ages


def test_on_shuffled_dates_nearly_always_nothing_stands_out():
    chance = np.random.default_rng(0)
    leaves, dates = background(chance, 4)
    leaves = np.sort(leaves)
    assert findings(leaves, np.sort(dates))
    assert sum(bool(findings(leaves, chance.permutation(dates))) for _ in range(60)) <= 1


@pytest.mark.parametrize("years", [1, 4, 30])
def test_a_subject_of_the_last_month_only_is_first(years):
    chance = np.random.default_rng(years)
    leaves, dates = background(chance, years)
    leaves[(leaves < 8) & (dates > END - 90 * years) & (chance.random(3000) < 0.3)] = 9  # a rival
    leaves[leaves == 23] = 22
    leaves, dates = np.r_[leaves, [23] * 30], np.r_[dates, END - np.arange(30)]
    found = findings(leaves, dates)
    assert (found[0].group.id, str(found[0].side.since), found[0].count) == (23, "2024-06-01", 30)
    assert [each.group.id for each in found] == [23, 9]  # and not their parents


def test_a_burst_that_is_over_is_no_rise():
    leaves, dates = background(np.random.default_rng(0), 30)
    leaves[leaves == 59] = 58
    leaves[dates.astype("M8[Y]") == np.datetime64("2015")] = 59
    assert findings(leaves, dates) == []


def test_a_topic_that_rises_as_a_whole_is_listed_once():
    chance = np.random.default_rng(0)
    leaves, dates = background(chance, 4, 6000)
    is_new = (dates >= np.datetime64("2024-01-01")) & (chance.random(6000) < 0.3)
    leaves[is_new] = chance.integers(40, 44, is_new.sum())
    assert [each.group.id for each in findings(leaves, dates)] == ["top 10"]


def test_more_documents_of_every_kind_are_no_rise():
    chance = np.random.default_rng(0)
    leaves, dates = background(chance, 4)
    dates[:1000] = END
    assert findings(leaves, dates) == []


def test_a_stray_date_does_not_hide_the_latest_period():
    leaves, dates = background(np.random.default_rng(0), 4)
    leaves[dates > END - 5], dates[0] = 59, np.datetime64("2999-01-01")
    assert findings(leaves, dates)[0].group.id == 59


def test_the_page_and_the_api_lead_to_the_documents(client, load):
    rows = [row | {"home": 3} if row["home"] == 5 else row for row in ticket_rows()]
    late = [
        {"id": f"n{n}", "text": "Finger", "date": f"2023-12-{n}", "home": 5} for n in range(10, 30)
    ]
    give_topics(load(rows + late), [row["home"] for row in rows + late])
    [first] = client.get("/api/collections/docs/rising").json()["topics"]
    assert (first["id"], first["since"], first["ratio"]) == (5, "2023-12-01", None)
    cell = {"row": 5, "since": first["since"], "column": first["column"]}
    assert ids(client.get("/api/collections/docs/compare/documents", cell)) == [
        r["id"] for r in late
    ]

    page = client.get("/c/docs/rising/").text
    assert "Only since 2023-12" in page
    listed = client.get(html.unescape(re.search(r'<h2><a href="([^"]*)"', page)[1]))
    assert listed.context["page"].paginator.count == 20
    assert [row["topic"] for row in csv_rows(client.get("/c/docs/rising.csv").content)] == [
        "Fingerprint"
    ]


def test_one_group_against_the_rest(client, tickets):
    first = client.get("/api/collections/tickets/rising", {"by": "product"}).json()["topics"][0]
    assert (first["id"], first["column"], first["outside"]["documents"]) == (2, "web", 0)
    assert "where product is" in client.get("/c/tickets/rising/", {"by": "product"}).text
    for field in ("tags", "minutes", "date"):
        assert "Nothing stands out" in client.get("/c/tickets/rising/", {"by": field}).text
