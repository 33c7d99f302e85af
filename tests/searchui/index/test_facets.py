from datetime import date

import pytest

from searchui.errors import UserError
from searchui.index.batch import Entry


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
    assert dict(library.facets("book")) == {
        "date": [("2021", 15, False), ("2020", 15, False)],
        "Kind": [("Science fiction", 20, False), ("Poetry", 10, False)],
        "stars": [("10", 10, False), ("2.5", 10, False), ("-1", 10, False)],
    }


def test_a_filter_narrows_other_counts_but_not_its_own(library):
    facets = dict(library.facets("book", Kind=["Poetry", "Gone"]))
    assert facets["Kind"] == [
        ("Science fiction", 20, False),
        ("Poetry", 10, True),
        ("Gone", 0, True),
    ]
    assert facets["date"] == [("2021", 5, False), ("2020", 5, False)]


def test_every_count_is_the_number_of_results_its_filter_gives(library):
    for field, choices in library.facets(""):
        for value, total, _ in choices:
            assert library.search("", filters={field: [value]}).total == total


def test_values_of_a_field_widen_and_fields_narrow(library):
    assert library.search("book", filters={"stars": ["10", "-1"]}).total == 20
    assert library.found("book", filters={"Kind": ["Poetry"], "date": ["2020-01"]}) == {24}


def test_sorting_by_date(library):
    assert library.ranked("book", sort="newest", limit=3) == [11, 23, 9]
    assert library.ranked("", sort="oldest", limit=3) == [0, 12, 24]


@pytest.mark.parametrize(
    "options",
    [{"filters": {"nope": ["x"]}}, {"filters": {"stars": ["many"]}}, {"sort": "spread"}],
)
def test_bad_options_are_refused(library, options):
    with pytest.raises(UserError):
        library.search("book", **options)
