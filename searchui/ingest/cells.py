"""Put a table's cells into a record as its link, its date and its typed fields."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, get_args

from searchui.ingest.conventions import Parser, settle
from searchui.ingest.dates import Period, date_readings, has_time, loose_date
from searchui.ingest.guessing import Column
from searchui.ingest.names import LISTS, last_word, normalise
from searchui.ingest.records import (
    Columns,
    FieldType,
    FieldValue,
    Precision,
    ReadError,
    Record,
    iso_date,
)
from searchui.ingest.values import as_text, clean, first_link, number_readings

_PARSERS: dict[str, Parser] = {"number": number_readings, "date": date_readings}
_LONGEST_LABEL = 100  # characters. A survey's whole question may head a column.


class TypedField(NamedTuple):
    label: str
    type: FieldType


class Cells:
    """`reread` gives the table's rows again from the start, to settle what 01/02/2024 means."""

    def __init__(
        self,
        columns: Mapping[str, Column],
        asked: Columns,
        reread: Callable[[], Iterable[Mapping[str, FieldValue]]],
    ) -> None:
        self.ambiguous_date = ""
        self.retyped: set[str] = set()
        self._columns, self._day_first, self._reread = columns, asked.day_first, reread
        self._types = {normalise(name): kind for name, kind in asked.types.items()}
        self._fields: dict[str, TypedField] = {}
        self._conventions: dict[str, int | None] = {}

    def field(self, name: str) -> TypedField:
        if name not in self._fields:
            label = clean(name)[:_LONGEST_LABEL] or "unnamed"
            if any(label == taken.label for taken in self._fields.values()):
                label = f"{label} {len(self._fields) + 1}"
            if given := self._types.get(normalise(name)):
                self.retyped.add(label)
            self._fields[name] = TypedField(label, given or self._columns[name].type)
        return self._fields[name]

    def set_field(self, record: Record, name: str, value: FieldValue) -> None:
        label, kind = self._fields.get(name) or self.field(name)
        if kind in _PARSERS:
            parsed = self._parse(name, value, _PARSERS[kind])
            if parsed is None or (kind == "date" and has_time(value)):
                self._keep_as_written(record, name, value)
            if parsed is None:
                return
            value = parsed.isoformat() if kind == "date" else parsed
        elif not isinstance(value, list):
            value = str(value)
            if kind == "keyword" and last_word(name) in LISTS:
                value = _split(name, value)
        record.fields[label], record.field_types[label] = value, kind

    def _keep_as_written(self, record: Record, name: str, value: FieldValue) -> None:
        label = f"{self.field(name).label} (as written)"
        record.fields[label], record.field_types[label] = as_text(value), "keyword"

    def set_url(self, record: Record, name: str, value: FieldValue) -> None:
        record.url = first_link(value)
        if record.url != value:
            if normalise(name) == "url":
                self._keep_as_written(record, name, value)
            else:
                self.set_field(record, name, value)

    def set_date(self, record: Record, name: str, value: FieldValue) -> None:
        whole = self._parse(name, value, date_readings)
        if whole is None and all(readings := date_readings(value)):
            self.ambiguous_date = _question(clean(name), value, readings)
            raise ReadError(self.ambiguous_date)
        if period := Period(whole) if whole else loose_date(value):
            record.date, record.date_precision = period
        if whole is None and normalise(name) != "date" and self.field(name).type == "number":
            self.set_field(record, name, value)  # a year is still wanted as a number
        elif (whole is None and record.date_precision == "day") or has_time(value):
            self._keep_as_written(record, name, value)

    def _parse(self, name: str, value: FieldValue, parser: Parser) -> Any:
        """Return the value's one reading, or the column's choice of two, or None."""
        readings = first, second = parser(value)
        if first is None or second is None or first == second:
            return second if first is None else first
        if parser is date_readings and self._day_first is not None:
            return first if self._day_first else second
        if name not in self._conventions:
            # One pass answers for every column that may come to ask.
            parsers = {n: _PARSERS[c.type] for n, c in self._columns.items() if _is_in_doubt(c)}
            settled = settle(self._reread(), parsers | {name: parser})
            self._conventions = settled | self._conventions
        choice = self._conventions[name]
        if choice is None and parser is date_readings and "." in str(value)[:3]:
            choice = 0  # no country writes the month first with dots
        return None if choice is None else readings[choice]


def with_precision(values: dict[str, FieldValue]) -> dict[str, FieldValue]:
    """Join the API's `date` and `date_precision`, so that what it gave reads back the same."""
    precision = values["date_precision"]
    if precision not in get_args(Precision):
        return values
    values = {name: value for name, value in values.items() if name != "date_precision"}
    day, _ = date_readings(values.get("date", ""))
    period = loose_date(iso_date(day, str(precision)) or "")
    # A caller may have changed the date and not the precision.
    if period and str(period.first_day) == values["date"]:
        values["date"] = str(period)
    return values


def _is_in_doubt(column: Column) -> bool:
    parser = _PARSERS.get(column.type)
    return parser is not None and any(len({*parser(value)} - {None}) > 1 for value in column.values)


def _question(name: str, value: FieldValue, readings: tuple[datetime.date | None, ...]) -> str:
    either = " or ".join(f"{date.day} {date:%B}" for date in readings if date)
    return (
        f"{value} in the column “{name}” may be {either}, and the other dates do not tell which. "
        "Choose day first or month first (in a command, --day-first or --month-first)."
    )


def _split(name: str, value: str) -> list[str]:
    """Split "a; b" or "a, b". A comma in an author's name is part of it."""
    has_commas = last_word(name) in ("tags", "keywords", "labels") and ";" not in value
    return [item for part in value.split("," if has_commas else ";") if (item := part.strip())]
