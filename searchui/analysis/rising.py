"""Find the groups that are clearly more frequent lately, or under one value of a field.

Of a group's documents, the number on one side is binomial if the side makes no difference. The
exact lower confidence limit of that proportion (Clopper and Pearson, 1934) gives a lower limit of
the ratio of the group's two shares. A group stands out if that is above 1, and the higher, the
clearer. The chance of a false alarm is divided among all that is tried (Bonferroni): equally among
the sides and the levels of the tree, so that many small groups do not drown the few large ones.
"""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaincinv

from searchui.analysis import periods
from searchui.analysis.axes import AxisColumn, AxisOptions, Variable, axis_of, sides
from searchui.analysis.periods import Unit, quantiles
from searchui.analysis.scopes import Group, Scope
from searchui.search.spreadsheets import Row

# At most this often does anything at all stand out by chance. The bound is far from tight.
FALSE_ALARMS = 0.05
# In a large collection a slight difference can be certain, and still not worth a look.
LEAST_RATIO = 1.5
LEAST_DOCUMENTS = 5
# "The latest period" is tried as the last so many of each unit.
WINDOWS: dict[Unit, tuple[int, ...]] = {
    "day": (1, 3),
    "week": (1, 2),
    "month": (1, 2, 3, 6, 12),
    "year": (1, 2, 3, 5, 10),
}
# It covers no more than this share of the whole time.
LONGEST_WINDOW = 1 / 3
# A burst that is over is no rise: the period's later half must keep this much of its share.
LASTING = 0.5
# A part is listed beside its whole only if it is this many times as clear.
OWN_RISE = 2


class Side(NamedTuple):
    """A period or a value. It is set against what came before, or against the other values."""

    column: AxisColumn
    inside: np.ndarray  # marks documents
    outside: np.ndarray
    since: datetime.date | None = None
    unit: Unit | None = None
    later_half: np.ndarray | None = None


@dataclass(frozen=True)
class Finding:
    group: Group
    side: Side
    least_ratio: float
    chance: float  # that the true ratio is below that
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


def rising(scope: Scope, variable: Variable, layout: AxisOptions) -> list[Finding]:
    """Return the clearest first. In time, a group is listed once, for its clearest period."""
    is_time = variable.kind == "date"
    tried = list(_periods(variable, layout.since) if is_time else _values(variable, layout))
    groups = [group for group in scope if not group.is_remainder]
    if not (tried and groups):
        return []
    members, levels = scope.members(groups), np.array([len(group.above) for group in groups])
    chances = FALSE_ALARMS / (len(tried) * (levels.max() + 1) * np.bincount(levels)[levels])
    found = []
    for side in tried:
        counts, others = members @ side.inside, members @ side.outside
        total, other_total = int(side.inside.sum()), int(side.outside.sum())
        limits = _least_ratios(counts, total, others, other_total, chances)
        if (later := side.later_half) is not None:
            limits *= (members @ later) * total >= LASTING * counts * int(later.sum())
        for at in np.flatnonzero(limits > 1):
            figures = int(counts[at]), total, int(others[at]), other_total
            found.append(Finding(groups[at], side, limits[at], chances[at], *figures))
    listed: list[Finding] = []
    for finding in sorted(found, key=lambda each: -each.least_ratio):
        rivals = [each.group for each in listed if is_time or each.side is finding.side]
        if _says_more(finding, rivals):
            listed = [*(each for each in listed if not _goes_along(each, finding)), finding]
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
    counts: np.ndarray, total: int, others: np.ndarray, other_total: int, chances: np.ndarray
) -> np.ndarray:
    """Return each lower limit, or 0 where the difference is too small to matter."""
    matters = (counts >= LEAST_DOCUMENTS) & (counts * other_total >= LEAST_RATIO * others * total)
    proportions = np.zeros(len(counts))
    proportions[matters] = betaincinv(counts[matters], others[matters] + 1, chances[matters])
    return proportions / (1 - proportions) * other_total / max(total, 1)


def _says_more(finding: Finding, listed: list[Group]) -> bool:
    """A part of a listed group says nothing new, nor does a whole that only has listed parts."""
    group, side = finding.group, finding.side
    if any(other is group or other in group.above for other in listed):
        return False
    parts = [other.rows for other in listed if group in other.above]
    if not parts:
        return True
    rest = group.rows[~np.isin(group.rows, np.concatenate(parts))]
    counts, others = (marks[rest].sum(keepdims=True) for marks in (side.inside, side.outside))
    chance = np.array([finding.chance])
    return bool(_least_ratios(counts, finding.total, others, finding.other_total, chance)[0] > 1)


def _goes_along(part: Finding, whole: Finding) -> bool:
    is_inside = whole.group in part.group.above and part.side is whole.side
    return is_inside and part.least_ratio < OWN_RISE * whole.least_ratio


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
        is_before, is_after = sides(dates, day)
        before, after, later = variable.holders(is_before), variable.holders(is_after), None
        if not since and is_after.any():
            middle = quantiles(dates.first, dates.counts * is_after, 0.5)
            later = variable.holders(is_after & (dates.first >= middle))
        start = periods.written(day)
        column = AxisColumn(f"{start}..", f"since {periods.written(day, named_in or 'day')}")
        yield Side(
            column, after, before & ~after, datetime.date.fromisoformat(start), named_in, later
        )


def _values(variable: Variable, layout: AxisOptions) -> Iterator[Side]:
    axis = axis_of(variable, layout)
    by_column = axis.holders.tocsc()
    for number, column in enumerate(axis.columns):
        if axis.totals[number] >= LEAST_DOCUMENTS:
            inside = by_column[:, [number]].toarray().ravel()
            yield Side(column, inside, variable.is_present & ~inside)
