"""How the results that a reader chose spread over time, against the whole list."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from searchui.ingest.dates import Period

MOST_BARS = 60
HEIGHT = 40
LEAST_PLACED = 0.9  # of the dated results; the bars widen until so many can be placed

# From fine to coarse: how to number a date's period, and how to name that number.
_PERIODS: list[tuple[Callable[[date], int], Callable[[int], str]]] = [
    (date.toordinal, lambda day: date.fromordinal(day).isoformat()),
    (lambda day: day.year * 12 + day.month - 1, lambda n: f"{n // 12}-{n % 12 + 1:02}"),
    (lambda day: day.year, str),
    (lambda day: day.year // 10, lambda decade: f"{decade}0s"),
    (lambda day: day.year // 100, lambda century: f"{century}00s"),
]
_LEVELS = {"day": 0, "month": 1, "year": 2}  # places in that list


@dataclass(frozen=True)
class Bar:
    period: str
    chosen: int
    total: int
    chosen_height: float
    total_height: float


def spread(periods: Sequence[Period | None], positions: Iterable[int]) -> list[Bar]:
    """Return a bar for each period from the first date to the last, or none if they are equal.

    A result that is dated less precisely than the bars is in none of them.
    """
    known = [period.first_day for period in periods if period]
    if len(set(known)) < 2:
        return []
    levels = sorted(_LEVELS[period.precision] for period in periods if period)
    finest = levels[int(LEAST_PLACED * len(levels))]
    first, last = min(known), max(known)
    spans = [number(last) - number(first) for number, _ in _PERIODS]
    level = next((n for n in range(finest, len(spans)) if spans[n] < MOST_BARS), len(spans) - 1)
    period, name = _PERIODS[level]
    dates = [p.first_day if p and _LEVELS[p.precision] <= level else None for p in periods]
    total = Counter(period(day) for day in dates if day)
    chosen = Counter(period(day) for position in positions if (day := dates[position]))
    scale = HEIGHT / max(total.values())
    return [
        Bar(name(at), chosen[at], total[at], chosen[at] * scale, total[at] * scale)
        for at in range(period(first), period(last) + 1)
    ]
