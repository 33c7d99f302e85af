import random
from datetime import date

import pytest

from searchui.errors import UserError
from searchui.index.batch import Entry


def listed(facets):
    return {facet.field: facet.choices for facet in facets}


@pytest.fixture
def library(index):
    index.configure(Kind="keyword", serial="keyword", same="keyword", stars="number", note="text")
    index.write(
        *(
            Entry(
                key,
                text="book",
                date=date(2020 + key % 2, 1 + key % 12, 1),
                fields={
                    "Kind": "Science fiction" if key < 20 else "Poetry",
                    "serial": f"s{key}",
                    "same": "yes",
                    "stars": [-1, 2.5, 10][key % 3],
                    "note": "good" if key % 2 else "bad",
                },
            )
            for key in range(30)
        )
    )
    return index


def test_only_fields_that_divide_the_results_are_offered(library):
    assert listed(library.facets("book")) == {
        "date": [("2021", 15, False), ("2020", 15, False)],
        "Kind": [("Science fiction", 20, False), ("Poetry", 10, False)],
        "stars": [("10", 10, False), ("2.5", 10, False), ("-1", 10, False)],
    }


def test_a_filter_narrows_other_counts_but_not_its_own(library):
    facets = listed(library.facets("book", Kind=["Poetry", "Gone"]))
    assert facets["Kind"] == [
        ("Science fiction", 20, False),
        ("Poetry", 10, True),
        ("Gone", 0, True),
    ]
    assert facets["date"] == [("2021", 5, False), ("2020", 5, False)]


def test_every_count_is_the_number_of_results_its_filter_gives(library):
    for field, choices, _ in library.facets(""):
        for value, total, _ in choices:
            assert library.search("", filters={field: [value]}).total == total


def test_values_of_a_field_widen_and_fields_narrow(library):
    assert library.search("book", filters={"stars": ["10", "-1"]}).total == 20
    assert library.found("book", filters={"Kind": ["Poetry"], "date": ["2020-01"]}) == {24}


def test_a_chosen_range_is_counted(library):
    facets = listed(library.facets("book", stars=["0..20"], date=["2020-03"]))
    assert ("0..20", 3, True) in facets["stars"]
    assert [value for value, _, _ in facets["date"]] == ["2021", "2020", "2020-03"]


def test_every_year_is_listed_and_a_cut_list_says_so(index):
    index.configure(team="keyword")
    teams = ({"team": f"t{key % 30}"} for key in range(150))
    index.write(*(Entry(n, "", "a", date(1871 + n, 1, 1), team) for n, team in enumerate(teams)))
    years, teams = index.facets("")
    assert (len(years.choices), years.choices[0].value, years.more) == (150, "2020", False)
    assert (len(teams.choices), teams.more) == (20, True)
    _, teams = index.search("").facets({}, expanded=["team"])
    assert (len(teams.choices), teams.more) == (30, False)


def test_values_that_differ_in_case_are_one_value_in_its_usual_spelling(index):
    index.configure(tag="keyword")
    tags = [
        "Bug",
        "bug",
        "Bug",
        ["BUG", "Bug"],
        "straße",
        "Straße",
        "straße",
        "idea",
        "idea",
        "Idea",
    ]
    index.write(*(Entry(key, text="a", fields={"tag": tag}) for key, tag in enumerate(tags)))
    assert listed(index.facets(""))["tag"] == [
        ("Bug", 4, False),
        ("idea", 3, False),
        ("straße", 3, False),
    ]
    assert index.found("", filters={"tag": ["bUG"]}) == {0, 1, 2, 3}
    assert listed(index.facets("", tag=["BUG"]))["tag"][0] == ("BUG", 4, True)


def test_dates_are_counted_by_day_unless_they_span_years(index):
    days = [date(2001, 5, 6), date(2020, 3, 4), date(2020, 3, 4), date(2020, 7, 1), None]
    index.write(*(Entry(key, text="a", date=day) for key, day in enumerate(days)))
    assert index.search("").dates({}) == {date(2001, 1, 1): 1, date(2020, 1, 1): 3}
    assert index.search("").dates({"date": ["2020"]}) == {days[1]: 2, days[3]: 1}


def test_sorting_by_number_agrees_with_python(index):
    chance = random.Random(3)
    prices = {key: chance.choice([-20, -0.5, 0, 3, 9, 10, 1e12, None]) for key in range(60)}
    index.configure(price="number", other="number")
    for part in (range(0, 60, 2), range(1, 60, 2)):
        index.write(*(Entry(k, text="a", fields={"price": prices[k], "other": k}) for k in part))
    index.write(delete=[7])
    del prices[7]
    for direction, sign in (("lowest", 1), ("highest", -1)):
        expected = sorted(prices, key=lambda k: (prices[k] is None, sign * (prices[k] or 0), k))
        assert index.ranked("", sort=f"{direction}:Price") == expected
        assert index.ranked("", sort=f"{direction}:price", limit=9) == expected[:9]


def test_sorting_by_date(library):
    assert library.ranked("book", sort="newest", limit=3) == [11, 23, 9]
    assert library.ranked("", sort="oldest", limit=3) == [0, 12, 24]


@pytest.mark.parametrize(
    "options",
    [
        {"filters": {"nope": ["x"]}},
        {"filters": {"stars": ["many"]}},
        *({"sort": sort} for sort in ("spread", "highest", "highest:Kind", "lowest:nope")),
    ],
)
def test_bad_options_are_refused(library, options):
    with pytest.raises(UserError):
        library.search("book", **options)
