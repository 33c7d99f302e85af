"""How the results that a reader chose spread over time, against the whole list."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

MOST_BARS = 60
HEIGHT = 40

# From fine to coarse: how to number a date's period, and how to name that number.
_PERIODS: list[tuple[Callable[[date], int], Callable[[int], str]]] = [
    (date.toordinal, lambda day: date.fromordinal(day).isoformat()),
    (lambda day: day.year * 12 + day.month - 1, lambda n: f"{n // 12}-{n % 12 + 1:02}"),
    (lambda day: day.year, str),
    (lambda day: day.year // 10, lambda decade: f"{decade}0s"),
    (lambda day: day.year // 100, lambda century: f"{century}00s"),
]


@dataclass(frozen=True)
class Bar:
    period: str
    chosen: int
    total: int
    chosen_height: float
    total_height: float


def spread(dates: Sequence[date | None], positions: Iterable[int]) -> list[Bar]:
    """Return a bar for each period from the first date to the last, or none if they are equal."""
    known = [day for day in dates if day]
    if len(set(known)) < 2:
        return []
    first, last = min(known), max(known)
    fitting = (pair for pair in _PERIODS if pair[0](last) - pair[0](first) < MOST_BARS)
    period, name = next(fitting, _PERIODS[-1])
    total = Counter(map(period, known))
    chosen = Counter(period(day) for position in positions if (day := dates[position]))
    scale = HEIGHT / max(total.values())
    return [
        Bar(name(at), chosen[at], total[at], chosen[at] * scale, total[at] * scale)
        for at in range(period(first), period(last) + 1)
    ]
