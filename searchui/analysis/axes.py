"""Divide documents into columns by a field: its values, ranges of numbers, or periods of time."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from searchui.accounts.shares import reserve
from searchui.analysis import periods
from searchui.analysis.periods import Dates, Unit
from searchui.analysis.scopes import Scope
from searchui.derived.field_values import values_of
from searchui.derived.indexing import profile_of
from searchui.errors import UserError
from searchui.index.facets import field_kinds
from searchui.index.fields import parse_number, plain_name
from searchui.models import Collection
from searchui.topics.grouping import locate

RANGES = 10  # into which a number with too many values is divided
_ELSEWHERE = -1  # in place of a column's number


class AxisColumn(NamedTuple):
    value: str  # as a filter takes it
    label: str


class AxisOptions(NamedTuple):
    """What a reader asks of the columns. `since` makes two: before that day, and from it on."""

    most_values: int
    most_numbers: int  # more are put in ranges
    most_periods: int
    unit: Unit | None = None
    since: datetime.date | None = None


@dataclass(frozen=True)
class Variable:
    """A field's values in a scope: the document at `rows[i]` has `texts[codes[i]]`."""

    field: str
    kind: str
    size: int  # of the scope
    rows: np.ndarray
    codes: np.ndarray
    texts: list[str]

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def dates(self) -> Dates:
        return periods.read_dates(self.texts, self.counts)

    @cached_property
    def is_present(self) -> np.ndarray:
        """Mark the documents that have a value."""
        return np.bincount(self.rows, minlength=self.size) > 0

    def holders(self, is_wanted: np.ndarray) -> np.ndarray:
        """Mark the documents that have one of the marked texts."""
        found = np.zeros(self.size, bool)
        found[self.rows[is_wanted[self.codes]]] = True
        return found


@dataclass(frozen=True)
class Axis:
    """`holders` is (documents, columns + 2). A document with several values is in several columns.

    The last two have the documents that are in no column: with some other value, and with none.
    """

    variable: Variable
    columns: list[AxisColumn]
    holders: sparse.csr_array
    unit: Unit | None = None

    @property
    def is_ordered(self) -> bool:
        return self.variable.kind != "keyword"

    @cached_property
    def totals(self) -> np.ndarray:
        return np.bincount(self.holders.indices, minlength=self.holders.shape[1])

    def number_of(self, value: str) -> int:
        for number, column in enumerate(self.columns):
            if column.value.casefold() == value.casefold():
                return number
        raise UserError(f"This comparison has no column “{value[:100]}”.")


def fields_of(collection: Collection) -> dict[str, str]:
    """Return the type of each field that documents can be compared by, "date" first."""
    return field_kinds(profile_of(collection))


def variable_of(scope: Scope, field: str) -> Variable:
    kinds = fields_of(scope.collection)
    name = next((name for name in kinds if plain_name(name) == plain_name(field)), None)
    if name is None:
        known = ", ".join(kinds)
        raise UserError(f"There is no field “{field[:100]}” to compare by. There are: {known}.")
    values = values_of(scope.collection, name, reserve)
    rows, is_inside = locate(scope.keys, values.keys)
    return Variable(name, kinds[name], len(scope.keys), rows, values.codes[is_inside], values.texts)


def axis_of(variable: Variable, layout: AxisOptions) -> Axis:
    unit = None
    if variable.kind == "number":
        columns, homes = _by_number(variable, layout.most_numbers)
    elif variable.kind != "date":
        columns, homes = _by_value(variable, layout.most_values)
    elif not variable.dates.counts.any():
        columns, homes = [], np.full(len(variable.texts), _ELSEWHERE)
    elif layout.since:
        columns, homes = _around(variable.dates, periods.day_of(layout.since))
    else:
        unit = layout.unit or variable.dates.fitting_unit()
        columns, homes = _by_period(variable.dates, unit, layout.most_periods)
    return Axis(variable, columns, _holders(variable, homes, len(columns)), unit)


def _holders(variable: Variable, homes: np.ndarray, width: int) -> sparse.csr_array:
    """`homes` has the column of each of the variable's texts."""
    is_placed = homes[variable.codes] != _ELSEWHERE
    rest = np.flatnonzero(~variable.holders(homes != _ELSEWHERE))
    rows = np.r_[variable.rows[is_placed], rest]
    columns = np.r_[homes[variable.codes[is_placed]], width + ~variable.is_present[rest]]
    marks = np.ones(len(rows), bool)  # two values in one column count once
    return sparse.csr_array((marks, (rows, columns)), shape=(variable.size, width + 2))


def _by_value(variable: Variable, most: int) -> tuple[list[AxisColumn], np.ndarray]:
    """The commonest values, in their usual spelling. Letter case makes no difference."""
    used = np.flatnonzero(variable.counts)
    folded: dict[str, int] = {}
    kinds = np.array(
        [folded.setdefault(variable.texts[code].casefold(), len(folded)) for code in used], np.intp
    )
    counts, names = np.bincount(kinds, variable.counts[used]), list(folded)
    least = np.sort(counts)[-most:].min(initial=np.inf)
    common = sorted(np.flatnonzero(counts >= least).tolist(), key=names.__getitem__)
    kept = sorted(common, key=(-counts).tolist().__getitem__)[:most]
    numbers = np.full(len(names), _ELSEWHERE)
    numbers[kept] = range(len(kept))
    homes = np.full(len(variable.texts), _ELSEWHERE)
    homes[used] = numbers[kinds]
    ways = [(variable.counts[c], variable.texts[c], homes[c]) for c in np.flatnonzero(homes >= 0)]
    usual = {number: text for _, text, number in sorted(ways)}
    return [AxisColumn(usual[number], usual[number]) for number in range(len(kept))], homes


def _by_number(variable: Variable, most: int) -> tuple[list[AxisColumn], np.ndarray]:
    """Each number, or if they are too many, ranges with round ends and about equally full."""
    amounts = np.array(list(map(parse_number, variable.texts)), float)
    is_used = ~np.isnan(amounts) & (variable.counts > 0)
    distinct = starts = np.unique(amounts[is_used])
    if len(distinct) > most:
        steps = np.linspace(0, 1, min(RANGES, most) + 1)
        ends = np.unique(periods.quantiles(amounts[is_used], variable.counts[is_used], steps))
        scales = 10 ** np.floor(np.log10(np.diff(ends)[:-1]))
        rounded = np.round(ends[1:-1] / scales) * scales
        firsts = np.searchsorted(distinct, rounded).clip(max=len(distinct) - 1)
        starts = distinct[np.unique(np.r_[0, firsts])]
    lasts = np.r_[distinct[np.searchsorted(distinct, starts[1:]) - 1], distinct[-1:]]
    spans = (dict.fromkeys(map(_numeral, ends)) for ends in zip(starts, lasts, strict=True))
    columns = [AxisColumn("..".join(ends), "–".join(ends)) for ends in spans]
    return columns, np.where(is_used, np.searchsorted(starts, amounts, "right") - 1, _ELSEWHERE)


def _numeral(number: float) -> str:
    return np.format_float_positional(number + 0.0, trim="-")


def _by_period(dates: Dates, unit: Unit, most: int) -> tuple[list[AxisColumn], np.ndarray]:
    """The latest periods, the empty ones too."""
    first, last = periods.numbers(np.array(dates.span()), unit).tolist()
    first = max(first, last - most + 1)
    homes = periods.numbers(dates.first, unit) - first
    is_placed = dates.fit_in(unit) & (homes >= 0) & (homes <= last - first)
    values = (periods.as_filter(number, unit) for number in range(first, last + 1))
    columns = [AxisColumn(value, value.partition("..")[0]) for value in values]
    return columns, np.where(is_placed, homes, _ELSEWHERE)


def sides(dates: Dates, day: int) -> tuple[np.ndarray, np.ndarray]:
    """Mark the dates before a day, and those from it on. A vague date or a stray may be neither."""
    first, last = dates.span()
    is_counted = (dates.counts > 0) & (first <= dates.first) & (dates.first <= last)
    return is_counted & (dates.last < day), is_counted & (dates.first >= day)


def _around(dates: Dates, day: int) -> tuple[list[AxisColumn], np.ndarray]:
    start, eve = periods.written(day), periods.written(day - 1)
    columns = [
        AxisColumn(f"..{eve}", f"Before {start}"),
        AxisColumn(f"{start}..", f"Since {start}"),
    ]
    return columns, np.select(sides(dates, day), [0, 1], _ELSEWHERE)
