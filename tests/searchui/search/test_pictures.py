from datetime import date
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustering import Category
from searchui.ingest.dates import Period
from searchui.search import timeline, treemap
from searchui.search.folders import Folders
from searchui.search.lettering import letter


def folders_of(sizes):
    categories, start = [], 0
    for number, size in enumerate(sizes):
        members = tuple(range(start, start + size))
        parts = [Category((f"part {at}",), members[at::3]) for at in range(2) if size > 5]
        categories.append(Category((f"category number {number}",), members, tuple(parts)))
        start += size
    return Folders(categories, start).top


@given(st.lists(st.integers(2, 400), min_size=1, max_size=25))
def test_tiles_fill_the_picture_by_size_without_overlapping(sizes):
    tiles = treemap.layout(folders_of(sorted(sizes, reverse=True)))
    outer = {tile.folder.path: tile for tile in tiles if not tile.inner}
    assert len(outer) == len(sizes)
    for tile in outer.values():
        share = (tile.width + 3) * (tile.height + 3) / (treemap.WIDTH * treemap.HEIGHT)
        assert abs(share - len(tile.folder.positions) / sum(sizes)) < 0.01
    for a, b in combinations(outer.values(), 2):
        assert tile.lettering.is_whole or not tile.inner
        across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
        down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
        assert min(across, down) <= 1
    for tile in tiles:
        parent = outer[tile.top.path]
        assert parent.x <= tile.x <= tile.x + tile.width <= parent.x + parent.width + 1
        assert tile.lettering.is_whole or not tile.inner
        across = tile.width if tile.lettering.turned else tile.height
        assert all(line.baseline <= across for line in tile.lettering.lines)


def test_a_timeline_takes_the_finest_period_that_fits():
    def counts(*dates):
        periods = [day and Period(day) for day in dates]
        bars = timeline.spread(periods, range(len(dates)))
        return [(bar.value, bar.total) for bar in bars]

    days = date(2020, 1, 31), None, date(2020, 2, 1)
    assert counts(*days) == [("2020-01-31", 1), ("2020-02-01", 1)]
    days = date(2019, 12, 1), date(2019, 12, 9), date(2020, 2, 9)
    assert counts(*days) == [("2019-12", 2), ("2020-01", 0), ("2020-02", 1)]
    assert counts(date(1905, 1, 1), date(2020, 1, 1))[0] == ("1900..1909", 1)
    assert counts(date(5, 1, 1), date(2020, 1, 1))[0] == ("0001..0099", 1)
    assert counts(date(2020, 1, 1), None) == []


def test_a_bare_year_is_not_drawn_in_january():
    years = [Period(date(year, 1, 1), "year") for year in (2020, 2021)]
    assert [bar.period for bar in timeline.spread(years, [0, 1])] == ["2020", "2021"]
    days = [Period(date(2020, month, 1)) for month in (4, 7)] * 15
    bars = timeline.spread(years + days, range(32))
    assert {bar.period: bar.total for bar in bars if bar.total} == {"2020-04": 15, "2020-07": 15}


@pytest.mark.parametrize(
    ("width", "height", "lines", "turned"),
    [
        (200, 40, ["computer science (12)"], False),
        (62, 30, ["computer", "science"], False),
        (20, 110, ["computer science"], True),
        (40, 20, ["com…"], False),
    ],
)
def test_a_label_shrinks_and_turns_before_it_is_cut(width, height, lines, turned):
    lettering = letter("computer science", 12, width, height, 15, turn=True)
    assert ([line.text for line in lettering.lines], lettering.turned) == (lines, turned)
