from datetime import date
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from clustering import Category
from searchui.ingest.dates import Period
from searchui.search import timeline, treemap
from searchui.search.folders import Folders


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
        across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
        down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
        assert min(across, down) <= 1
    for tile in tiles:
        parent = outer[tile.top.path]
        assert parent.x <= tile.x <= tile.x + tile.width <= parent.x + parent.width + 1
        assert all(y <= tile.y + tile.height for _, y, _ in tile.lines)


def test_a_timeline_takes_the_finest_period_that_fits():
    def counts(*dates):
        periods = [day and Period(day) for day in dates]
        return [(bar.period, bar.chosen, bar.total) for bar in timeline.spread(periods, [0])]

    assert counts(date(2020, 1, 31), None, date(2020, 2, 1)) == [
        ("2020-01-31", 1, 1),
        ("2020-02-01", 0, 1),
    ]
    assert counts(date(2019, 12, 1), date(2019, 12, 9), date(2020, 2, 9)) == [
        ("2019-12", 1, 2),
        ("2020-01", 0, 0),
        ("2020-02", 0, 1),
    ]
    assert counts(date(1905, 1, 1), date(2020, 1, 1))[0] == ("1900s", 1, 1)
    assert counts(date(2020, 1, 1), None) == []


def test_a_bare_year_is_not_drawn_in_january():
    years = [Period(date(year, 1, 1), "year") for year in (2020, 2021)]
    assert [bar.period for bar in timeline.spread(years, [])] == ["2020", "2021"]
    days = [Period(date(2020, 6, 1))] * 30
    bars = timeline.spread(years + days, [0])
    assert [(bar.period, bar.chosen, bar.total) for bar in bars if bar.total] == [
        ("2020-06", 0, 30)
    ]
