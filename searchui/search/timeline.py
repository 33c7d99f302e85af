"""How results spread over time, in bars that each stand for a filter."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from searchui.ingest.dates import Period

MOST_BARS = 60
HEIGHT = 40
LEAST_PLACED = 0.9  # of the dated results; the bars widen until so many can be placed


class _Scale(NamedTuple):
    number: Callable[[date], int]  # of a date's period
    name: Callable[[int], str]
    years: int = 0  # in a period, if it is of whole years

    def value(self, number: int) -> str:
        """Return what a date filter reads as this period."""
        if not self.years:
            return self.name(number)
        ends = max(number * self.years, 1), (number + 1) * self.years - 1
        return "..".join(f"{year:04}" for year in dict.fromkeys(ends))


_SCALES = [
    _Scale(date.toordinal, lambda day: date.fromordinal(day).isoformat()),
    _Scale(lambda day: day.year * 12 + day.month - 1, lambda n: f"{n // 12:04}-{n % 12 + 1:02}"),
    _Scale(lambda day: day.year, str, 1),
    _Scale(lambda day: day.year // 10, lambda decade: f"{decade}0s", 10),
    _Scale(lambda day: day.year // 100, lambda century: f"{century}00s", 100),
]
_LEVELS = {"day": 0, "month": 1, "year": 2}  # places in that list


@dataclass(frozen=True)
class Bar:
    period: str
    value: str  # for the date filter
    chosen: int
    total: int
    chosen_height: float
    total_height: float


def spread(periods: Sequence[Period | None], positions: Iterable[int]) -> list[Bar]:
    """Return a bar for each period of the chosen results, against the whole list.

    The bars span the chosen ones, so that a click on one shows finer ones. A result that is dated
    less precisely than the bars is in none of them.
    """
    chosen = [period for position in positions if (period := periods[position])]
    level = _level(chosen, [period.first_day for period in chosen])

    def placed(dated: Iterable[Period | None]) -> Counter[date]:
        return Counter(p.first_day for p in dated if p and _LEVELS[p.precision] <= level)

    return _bars(placed(chosen), placed(periods), _SCALES[level])


def spread_of_matches(counts: Mapping[date, int], sample: Sequence[Period | None]) -> list[Bar]:
    """Return the bars of all matches, of which `sample` shows how precisely they are dated."""
    return _bars(counts, counts, _SCALES[_level(list(filter(None, sample)), list(counts))])


def _level(sample: Sequence[Period], days: Sequence[date]) -> int:
    """Return the finest scale that most dates allow, and on which the days have few bars."""
    if not (sample and days):
        return 0
    finest = sorted(_LEVELS[period.precision] for period in sample)[int(LEAST_PLACED * len(sample))]
    spans = [scale.number(max(days)) - scale.number(min(days)) for scale in _SCALES]
    return next((n for n in range(finest, len(spans)) if spans[n] < MOST_BARS), len(spans) - 1)


def _bars(chosen: Mapping[date, int], listed: Mapping[date, int], scale: _Scale) -> list[Bar]:
    own, total = Counter[int](), Counter[int]()
    for counts, by_period in ((chosen, own), (listed, total)):
        for day, count in counts.items():
            by_period[scale.number(day)] += count
    if len(own) < 2:
        return []
    numbers = range(min(own), max(own) + 1)
    unit = HEIGHT / max(total[number] for number in numbers)
    return [
        Bar(scale.name(n), scale.value(n), own[n], total[n], own[n] * unit, total[n] * unit)
        for n in numbers
    ]
