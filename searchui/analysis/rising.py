"""Find the groups that are clearly more frequent lately, or under one value of a field.

Of a group's documents, the number on one side is binomial if the side makes no difference. The
exact lower confidence limit of that proportion (Clopper and Pearson, 1934) gives a lower limit of
the ratio of the group's two shares. A group stands out if that is above 1, and the higher, the
clearer. The confidence is divided among all the groups and sides that are tried (Bonferroni).
"""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaincinv

from searchui.analysis import periods
from searchui.analysis.axes import Column, Layout, Variable, axis_of, sides
from searchui.analysis.periods import Unit
from searchui.analysis.scopes import Group, Scope
from searchui.search.spreadsheets import Row

# At most this often does anything at all stand out by chance.
FALSE_ALARMS = 0.02
# In a large collection a slight difference can be certain, and still not worth a look.
LEAST_RATIO = 1.5
LEAST_DOCUMENTS = 5
# "The latest period" is tried as the last so many of each unit.
WINDOWS: dict[Unit, tuple[int, ...]] = {
    "day": (1, 3),
    "week": (1, 2),
    "month": (1, 2, 3, 6),
    "year": (1, 2, 3, 5, 10),
}
# It covers no more than this share of the whole time.
LONGEST_WINDOW = 1 / 3


class Side(NamedTuple):
    """A period or a value. It is set against what came before, or against the other values."""

    column: Column
    inside: np.ndarray  # marks documents
    outside: np.ndarray
    since: datetime.date | None = None
    unit: Unit | None = None


@dataclass(frozen=True)
class Finding:
    group: Group
    side: Side
    least_ratio: float
    count: int  # of the group's documents on the side
    total: int  # of all documents there
    other_count: int
    other_total: int

    @property
    def share(self) -> float:
        return self.count / self.total

    @property
    def other_share(self) -> float:
        return self.other_count / self.other_total

    @property
    def ratio(self) -> float | None:
        return self.share / self.other_share if self.other_count else None

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.group.id,
            "labels": list(self.group.labels),
            "column": self.side.column.value,
            "since": self.side.since and self.side.since.isoformat(),
            "inside": {"documents": self.count, "of": self.total},
            "outside": {"documents": self.other_count, "of": self.other_total},
            "ratio": self.ratio,
        }


def rising(scope: Scope, variable: Variable, layout: Layout) -> list[Finding]:
    """Return the clearest first. In time, a group is listed once, for its clearest period."""
    is_time = variable.kind == "date"
    tried = list(_periods(variable, layout.since) if is_time else _values(variable, layout))
    groups = [group for group in scope if not group.is_remainder]
    if not (tried and groups):
        return []
    members, chance = scope.members(groups), FALSE_ALARMS / (len(groups) * len(tried))
    found = []
    for side in tried:
        counts, others = members @ side.inside, members @ side.outside
        total, other_total = int(side.inside.sum()), int(side.outside.sum())
        limits = _least_ratios(counts, total, others, other_total, chance)
        for at in np.flatnonzero(limits > 1):
            figures = int(counts[at]), total, int(others[at]), other_total
            found.append(Finding(groups[at], side, limits[at], *figures))
    listed: list[Finding] = []
    for finding in sorted(found, key=lambda each: -each.least_ratio):
        rivals = [each.group for each in listed if is_time or each.side is finding.side]
        if _says_more(finding, rivals, chance):
            listed.append(finding)
    return listed


def as_table(findings: list[Finding], scope: Scope, field: str) -> Iterator[Row]:
    figures = ["documents", "of", "share"]
    heading = "topic" if scope.kind == "topics" else "category"
    yield [heading, "under", field, *figures, *(f"{name} elsewhere" for name in figures), "ratio"]
    for each in findings:
        under = " > ".join(above.name for above in each.group.above)
        inside = each.count, each.total, round(each.share, 4)
        outside = each.other_count, each.other_total, round(each.other_share, 4)
        ratio = each.ratio and round(each.ratio, 2)
        yield [each.group.name, under, each.side.column.label, *inside, *outside, ratio]


def _least_ratios(
    counts: np.ndarray, total: int, others: np.ndarray, other_total: int, chance: float
) -> np.ndarray:
    """Return each lower limit, or 0 where the difference is too small to matter."""
    matters = (counts >= LEAST_DOCUMENTS) & (counts * other_total >= LEAST_RATIO * others * total)
    proportions = np.zeros(len(counts))
    proportions[matters] = betaincinv(counts[matters], others[matters] + 1, chance)
    return proportions / (1 - proportions) * other_total / max(total, 1)


def _says_more(finding: Finding, listed: list[Group], chance: float) -> bool:
    """A part of a listed group says nothing new, nor does a whole that only has listed parts."""
    group, side = finding.group, finding.side
    if any(other is group or other in group.above for other in listed):
        return False
    parts = [other.rows for other in listed if group in other.above]
    if not parts:
        return True
    rest = group.rows[~np.isin(group.rows, np.concatenate(parts))]
    counts, others = (marks[rest].sum(keepdims=True) for marks in (side.inside, side.outside))
    return bool(_least_ratios(counts, finding.total, others, finding.other_total, chance)[0] > 1)


def _periods(variable: Variable, since: datetime.date | None) -> Iterator[Side]:
    dates = variable.dates
    if not dates.counts.any():
        return
    first, last = dates.span()
    starts: dict[int, Unit | None] = {}
    if since:
        starts[periods.day_of(since)] = None
    for unit in () if since else dates.units():
        earliest, latest = periods.numbers(np.array([first, last]), unit).tolist()
        longest = max(LONGEST_WINDOW * (latest - earliest + 1), latest > earliest)
        lengths = [length for length in WINDOWS[unit] if length <= longest]
        starts |= {periods.first_day(latest - length + 1, unit): unit for length in lengths}
    for day, named_in in starts.items():
        before, after = map(variable.holders, sides(dates, day))
        start = periods.written(day)
        column = Column(f"{start}..", f"since {periods.written(day, named_in or 'day')}")
        yield Side(column, after, before & ~after, datetime.date.fromisoformat(start), named_in)


def _values(variable: Variable, layout: Layout) -> Iterator[Side]:
    axis = axis_of(variable, layout)
    by_column = axis.holders.tocsc()
    for number, column in enumerate(axis.columns):
        if axis.totals[number] >= LEAST_DOCUMENTS:
            inside = by_column[:, [number]].toarray().ravel()
            yield Side(column, inside, variable.is_present & ~inside)
