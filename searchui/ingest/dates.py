"""Dates as people and programs write them. Which of two readings holds is the column's affair."""

import datetime
import re
from functools import lru_cache
from typing import Any, NamedTuple

from searchui.ingest.names import normalise
from searchui.ingest.records import FieldValue, Precision, iso_date

Readings = tuple[datetime.date | None, datetime.date | None]

# English, then German, French, Spanish, Italian, Portuguese and Dutch where they differ.
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_MONTHS = {
    spelling: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3], name[:4])
}
_FILLER = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|er|of|de|at")
_TIME = re.compile(
    r"[T\s,]+\d\d?:\d\d(:\d\d([.,]\d+)?)?(\s*[ap]\.?m\.?)?"
    r"(\s*(Z|(?-i:[A-Z]{3,4})\b))?(\s*[-+]\d\d(:?\d\d)?)?(\s*\(\w+\))?",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})\s?[-/.年]\s?(\d\d?)\s?[-/.月]\s?(\d\d?)[日/.]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_YEAR_OR_MONTH = re.compile(r"(?:(\d\d?)/)?([12]\d{3})(?:[-/](\d\d?))?/*")
_LONGEST = 60  # characters: a weekday, a date, a time and a zone, all in words
_PIVOT_YEAR = 50  # 50 is 1950 and 49 is 2049, as in RFC 5322
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)


class Period(NamedTuple):
    """A year, a month or a day. As text it is what a date column reads back."""

    first_day: datetime.date
    precision: Precision = "day"

    def __str__(self) -> str:
        return iso_date(*self) or ""


def period_of(dated: Any) -> Period | None:
    """Return the period of whatever has a `date` and a `date_precision`."""
    return Period(dated.date, dated.date_precision) if dated.date else None


def date_readings(value: FieldValue) -> Readings:
    """Return a whole date read day first and month first. Most forms give one date twice."""
    return _readings(value) if isinstance(value, str) and len(value) <= _LONGEST else (None, None)


@lru_cache(4096)
def _readings(text: str) -> Readings:
    text = _TIME.sub(" ", text).strip()
    if match := _YEAR_FIRST.fullmatch(text):
        date = _date(*match.groups())
    elif match := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = match.groups()
        if mark == "." and len(year) == 2 and len(text) < 8:  # 1.2.10 is a version
            return None, None
        return _date(year, second, first), _date(year, first, second)
    else:
        month, numbers = _month_and_numbers(text)
        if not month or len(numbers) != 2:
            return None, None
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        date = _date(year, month, day)
    return date, date


def loose_date(value: FieldValue) -> Period | None:
    """Read what is a date only in a column of dates: 2021, 2021-03, 20210304, a Unix time.

    >>> str(loose_date("March 2021"))
    '2021-03'
    """
    text = str(value)
    if len(text) > _LONGEST:
        return None
    if match := _YEAR_OR_MONTH.fullmatch(text):
        return _period(match[2], match[1] or match[3])
    if match := re.fullmatch(r"([12]\d{3})(\d\d)(\d\d)(?:T?\d{6}Z?)?", text):
        return _period(*match.groups())
    if match := re.fullmatch(r"(\d{10})(?:\d{3}|\.\d+)?", text):
        return Period(datetime.datetime.fromtimestamp(int(match[1]), datetime.UTC).date())
    if re.fullmatch(r"[2-5]\d{4}(\.\d+)?", text):  # a spreadsheet's day number, 1954 to 2064
        return Period(_SPREADSHEET_EPOCH + datetime.timedelta(int(text[:5])))
    month, numbers = _month_and_numbers(text)
    if month and len(numbers) == 1 and len(numbers[0]) == 4:
        return _period(numbers[0], month)
    return None


def _period(year: str, month: str | int | None, day: str | None = None) -> Period | None:
    first_day = _date(year, month or 1, day or 1)
    return Period(first_day, "day" if day else "month" if month else "year") if first_day else None


def has_time(value: FieldValue) -> bool:
    """Whether a date goes on to a time other than midnight."""
    match = isinstance(value, str) and _TIME.search(value)
    return bool(match and not re.fullmatch(r"[T\s,0:.Z+]*", match[0]))


def _month_and_numbers(text: str) -> tuple[int, list[str]]:
    """Split "Tue, 3rd March 2020". The month is 0 unless it is the only word that counts."""
    words = [normalise(word) for word in re.findall(r"[^\W\d_]+", text)]
    words = [word for word in words if not _FILLER.fullmatch(word)]
    month = _MONTHS.get(words[0], 0) if len(words) == 1 else 0
    return month, re.findall(r"\d+", text)


def _date(year: str, month: str | int, day: str | int) -> datetime.date | None:
    if len(year) == 2:
        year = ("19" if int(year) >= _PIVOT_YEAR else "20") + year
    try:
        return datetime.date(int(year), int(month), int(day)) if len(year) == 4 else None
    except (ValueError, OverflowError):
        return None
