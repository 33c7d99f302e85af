"""What reading gives (records and skips) and what it takes (the user's corrections)."""

import datetime
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple, Self

FieldType = Literal["text", "keyword", "number", "date"]
FieldValue = str | int | float | list[str]
Precision = Literal["year", "month", "day"]

_ISO_LENGTHS = {"year": 4, "month": 7, "day": 10}


def iso_date(date: datetime.date | None, precision: str) -> str | None:
    """Write as much of a date as is known.

    >>> iso_date(datetime.date(2021, 3, 1), "month")
    '2021-03'
    """
    return date.isoformat()[: _ISO_LENGTHS[precision]] if date else None


class ReadError(ValueError):
    """Input that cannot be read. The message is a sentence for the user."""

    def __init__(self, reason: str, place: str = "") -> None:
        super().__init__(reason)
        self.place = place


class Origin(NamedTuple):
    """What is known of a record's file: fields such as its folder, and its path if it has one."""

    fields: dict[str, FieldValue]
    path: str


@dataclass(slots=True)
class Record:
    """One document. `place` is where its file has it, or "" if it is the whole file.

    A `date` that is known only to the year or month is that period's first day.
    `row_hash` is the same for the same row, whichever roles and types its columns are given.
    """

    source: str
    place: str
    id: str | None
    title: str
    text: str
    url: str = ""
    date: datetime.date | None = None
    fields: dict[str, FieldValue] = field(default_factory=dict)
    field_types: dict[str, FieldType] = field(default_factory=dict)
    date_precision: Precision = "day"
    row_hash: int | None = field(default=None, compare=False)
    origin: Origin | None = field(default=None, compare=False)
    # The fields whose types were not guessed but given.
    retyped: Collection[str] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row, or with no `place` a whole file or sheet, that gave no record.

    A `warning` costs no record: it tells of something left out of records that do load.
    After a `fatal` one, the rest of the file went unread.
    """

    source: str
    place: str
    reason: str
    warning: bool = False
    fatal: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        return f"{self.source}{', ' if self.place else ''}{self.place}: {self.reason}"


class Row(NamedTuple):
    """A record as its format gives it. `size` is its length in the file, roughly."""

    source: str
    place: str
    values: dict[str, Any]
    size: int = 0


@dataclass(frozen=True)
class Columns:
    """Which columns hold what. None asks for a guess; an empty value says that there is none."""

    id: str | None = None
    title: str | None = None
    text: tuple[str, ...] | None = None
    url: str | None = None
    date: str | None = None
    day_first: bool | None = None
    types: Mapping[str, FieldType] = field(default_factory=dict)

    def as_dict(self) -> dict[str, Any]:
        """Return a form that JSON can hold."""
        return asdict(self)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Undo `as_dict`."""
        text = values.get("text")
        return cls(**{**values, "text": None if text is None else tuple(text)})
