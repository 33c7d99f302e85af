"""Values and ranges of number and date fields: 1990, 1990..2000, >=1990, [1990 TO 2000].

Those fields also give the orders that results can have.
"""

import math
import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from searchui.errors import UserError
from searchui.index.engine import Order, TermOrder
from searchui.index.fields import Field, date_term, number_term, parse_number, plain_name, tag
from searchui.index.profile import Profile
from searchui.index.tree import Range

_COMPARISON = re.compile(r"([<>])(=?) *(.+)")
# A dash makes a range of two numbers or years, though not of "2021-03".
_THROUGH = {"number": re.compile(r"\.\.+|(?<=[0-9])-"), "date": re.compile(r"\.\.+|-(?=[0-9]{4})")}
_THOUSANDS_MARK = re.compile(r"(?<=[0-9])[,'](?=[0-9]{3}(?![0-9]))")
_BRACKETED = re.compile(r"([\[{])\s*(\S*?)\s*(?:\bTO\b|\.\.)\s*(\S*)\s*([\]}])", re.IGNORECASE)
_DATE = re.compile(r"([0-9]{4})(?:[-/]([0-9]{1,2})(?:[-/]([0-9]{1,2}))?)?")


class _End(NamedTuple):
    text: str = ""
    included: bool = True


def value_range(name: str, kind: str, text: str) -> Range:
    """Read a value or a range of the field `name`, whose kind is "number" or "date"."""
    low, high = _ends(text.lstrip("= ").rstrip(", "), kind)
    term = _number_end if kind == "number" else _date_end
    if term(name, _End(low.text), -1) > term(name, _End(high.text), 1):
        raise UserError(f"The range runs backwards. Write {name}:{high.text}..{low.text}.")
    return Range(Field.ORDERED, term(name, low, -1), term(name, high, 1))


def order_of(sort: str, profile: Profile) -> Order | TermOrder:
    """Read "relevance", "newest", "oldest", "highest:FIELD" or "lowest:FIELD"."""
    if sort in (Order.RELEVANCE, Order.NEWEST, Order.OLDEST):
        return Order(sort)
    direction, _, name = sort.partition(":")
    if direction not in ("highest", "lowest"):
        raise UserError("Sort by relevance, newest, oldest, highest:FIELD or lowest:FIELD.")
    if profile.kinds.get(plain_name(name)) != "number":
        raise UserError(f"This collection has no number field “{name[:100]}” to sort by.")
    return TermOrder(Field.ORDERED, f"{tag(name)}n", descending=direction == "highest")


def _ends(text: str, kind: str) -> tuple[_End, _End]:
    if match := _COMPARISON.fullmatch(text):
        end = _End(match[3], bool(match[2]))
        return (end, _End()) if match[1] == ">" else (_End(), end)
    if match := _BRACKETED.fullmatch(text):
        return _End(match[2], match[1] == "["), _End(match[3], match[4] == "]")
    ends = _THROUGH[kind].split(text, maxsplit=1)
    return _End(ends[0]), _End(ends[-1])


def _number_end(name: str, end: _End, outwards: int) -> str:
    if end.text in ("", "*"):
        return number_term(name, outwards * math.inf)
    number = parse_number(_THOUSANDS_MARK.sub("", end.text))
    if number is None:
        raise UserError(f"{name} holds numbers. Write {name}:12, {name}:10..20 or {name}:>10.")
    if not end.included:
        number = math.nextafter(number, -outwards * math.inf)
    return number_term(name, number)


def _date_end(name: str, end: _End, outwards: int) -> str:
    """A year or a month stands for all its days, which sort between it + "" and it + "~"."""
    start, included = ("", True) if end.text in ("", "*") else (_iso(name, end.text), end.included)
    if outwards > 0:
        # "2020-03-14" is not below itself, so an excluded end steps its last digit down.
        return date_term(
            name, f"{start}~" if included else f"{start[:-1]}{chr(ord(start[-1]) - 1)}~"
        )
    return date_term(name, start if included else f"{start}~")


def _iso(name: str, text: str) -> str:
    if match := _DATE.fullmatch(text):
        with suppress(ValueError):
            day = date(*(int(part or 1) for part in match.groups()))
            return day.isoformat()[: 1 + 3 * (match.lastindex or 1)]
    raise UserError(
        f"{name} holds dates. Write {name}:2021, {name}:2021-03-14 or {name}:2019..2021-06."
    )
