"""Days, weeks, months and years, numbered so that each follows the one before."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from searchui.search.timeline import LEAST_PLACED, MOST_BARS

Unit = Literal["day", "week", "month", "year"]
UNITS: tuple[Unit, ...] = get_args(Unit)

# With fewer documents in an average period, a trend line would be mostly noise.
LEAST_IN_A_PERIOD = 20
# But a coarser unit must leave this many periods to draw.
LEAST_PERIODS = 4
# Dates are strays if they lie far outside the span that has all but this share at each end.
_TAIL = 0.02
_CODES = {"day": "D", "month": "M", "year": "Y"}
_THURSDAY = 3  # NumPy counts from 1 January 1970, and weeks start on Monday
_FIRST_DAY, _LAST_DAY = np.array(["0001-01-01", "9999-12-31"], "M8[D]").astype(np.int64)


def day_of(date: datetime.date) -> int:
    """Days count as in NumPy."""
    return int(np.datetime64(date).astype(np.int64))


def numbers(days: np.ndarray | int, unit: Unit) -> np.ndarray:
    """Return the period that each day is in."""
    days = np.asarray(days, np.int64)
    if unit == "week":
        return (days + _THURSDAY) // 7
    return days.astype("M8[D]").astype(f"M8[{_CODES[unit]}]").astype(np.int64)


def first_day(number: int, unit: Unit) -> int:
    if unit == "week":
        return 7 * number - _THURSDAY
    return int(np.array(number).astype(f"M8[{_CODES[unit]}]").astype("M8[D]").astype(np.int64))


def written(day: int, unit: Unit = "day") -> str:
    """Name the period that a day is in. A week goes by the day itself."""
    date = np.datetime64(int(np.clip(day, _FIRST_DAY, _LAST_DAY)), "D")
    return str(date.astype(f"M8[{_CODES.get(unit, 'D')}]"))


def as_filter(number: int, unit: Unit) -> str:
    """Name a period as a date filter takes it.

    >>> as_filter(2826, "week"), as_filter(650, "month")
    ('2024-02-26..2024-03-03', '2024-03')
    """
    start = first_day(number, unit)
    return f"{written(start)}..{written(start + 6)}" if unit == "week" else written(start, unit)


def quantiles(values: np.ndarray, counts: np.ndarray, shares: Any) -> np.ndarray:
    """Return the values that these shares of the documents do not exceed."""
    return np.quantile(values, shares, weights=counts, method="inverted_cdf")


class Dates(NamedTuple):
    """Different dates. One that is known only to the year or month lasts from `first` to `last`."""

    first: np.ndarray
    last: np.ndarray
    counts: np.ndarray  # of the documents that have each; 0 for a text that is no date

    def fit_in(self, unit: Unit) -> np.ndarray:
        """Mark the dates that are precise enough to lie in one period."""
        return (numbers(self.first, unit) == numbers(self.last, unit)) & (self.counts > 0)

    def units(self) -> list[Unit]:
        """Return those for which nearly all the dates are precise enough."""
        enough = LEAST_PLACED * self.counts.sum()
        return [unit for unit in UNITS if self.counts[self.fit_in(unit)].sum() >= enough]

    def span(self) -> tuple[int, int]:
        """Return the first and last day, without strays such as 1900-01-01 for "unknown"."""
        days, counts = self.first[self.counts > 0], self.counts[self.counts > 0]
        low, high = quantiles(days, counts, [_TAIL, 1 - _TAIL])
        reach = 2 * max(high - low, 366)
        kept = days[(low - reach <= days) & (days <= high + reach)]
        return int(kept.min()), int(kept.max())

    def fitting_unit(self) -> Unit:
        """Return the finest unit that makes a readable number of well-filled periods."""
        span, units = np.array(self.span()), self.units()
        sizes = [int(np.ptp(numbers(span, unit))) + 1 for unit in units]
        for unit, size, coarser_size in zip(units, sizes, sizes[1:], strict=False):
            is_filled = self.counts.sum() >= LEAST_IN_A_PERIOD * size
            if size <= MOST_BARS and (is_filled or coarser_size < LEAST_PERIODS):
                return unit
        return "year"


def read_dates(texts: Sequence[str], counts: np.ndarray) -> Dates:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    try:
        days = np.array(texts, "M8[D]")
    except ValueError:  # a field that has changed its type may hold anything
        days = np.array(list(map(_day, texts)), "M8[D]")
    is_date = ~np.isnat(days) & np.isin(lengths, (4, 7, 10))
    first = np.where(is_date, days, np.datetime64(0, "D"))
    last = first.copy()
    for length, code in ((4, "Y"), (7, "M")):
        rough = lengths == length
        last[rough] = (first[rough].astype(f"M8[{code}]") + 1).astype("M8[D]") - 1
    return Dates(first.astype(np.int64), last.astype(np.int64), counts * is_date)


def _day(text: str) -> np.datetime64:
    with suppress(ValueError):
        return np.datetime64(text, "D")
    return np.datetime64("NaT", "D")
