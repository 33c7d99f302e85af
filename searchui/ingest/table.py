"""Turn one table's rows into records, with the guessed or corrected columns."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, get_args

from searchui.ingest import limits
from searchui.ingest.conventions import Parser, settle
from searchui.ingest.dates import Period, date_readings, has_time, loose_date
from searchui.ingest.guessing import Column, Roles, guess_roles, profile, roles_by_name
from searchui.ingest.names import LISTS, ROLE_NAMES, last_word, normalise
from searchui.ingest.records import (
    Columns,
    FieldType,
    FieldValue,
    Precision,
    ReadError,
    Record,
    Row,
    iso_date,
)
from searchui.ingest.values import as_text, clean, first_link, flatten, number_readings

_PARSERS: dict[str, Parser] = {"number": number_readings, "date": date_readings}
# What R, databases and Scopus write for a missing text. It would make a category.
_NO_TEXT = ("NA", "N/A", "NaN", "NULL", "\\N", "[No abstract available]")


class NoSuchColumnError(ReadError):
    """A correction names a column that the table lacks."""


class Plan(NamedTuple):
    """Where each part of a record comes from, for the rows that fill the same columns."""

    id: str
    title: str
    text: list[str]
    url: str
    date: str
    fields: list[str]


class Table:
    """The roles and types of a table's columns.

    `reread` gives the rows again from the start, for questions that a sample cannot answer.
    Without `guess` the columns are our own readers', named after their roles.
    """

    def __init__(
        self, source: str, asked: Columns, reread: Callable[[], Iterable[Row]], guess: bool = True
    ) -> None:
        self.source, self.asked, self.guess, self._reread = source, asked, guess, reread
        self.names: dict[str, None] = {}  # in order, with those that have so far been blank
        self.roles: Roles = {role: [] if guess else [role] for role in ROLE_NAMES}
        self.ambiguous_date = ""
        self._columns: dict[str, Column] = {}
        self._fields: dict[str, tuple[str, FieldType]] = {}  # column -> its field's name and type
        self._joins_text = False
        self._conventions: dict[str, int | None] = {}
        self._plan = lru_cache(1024)(self._make_plan)

    def knows(self, values: dict[str, FieldValue]) -> bool:
        return values.keys() <= self._columns.keys()

    def learn(self, sample: list[Row]) -> None:
        """Give a type, and perhaps a role, to each new column of a row and of those after it."""
        first = not self._columns
        if len(self._columns.keys() | flatten(sample[0].values).keys()) > limits.COLUMNS:
            raise ReadError(limits.TOO_MANY_COLUMNS)
        self.names.update(_names(sample))
        new = profile(_flat(sample), self._columns)
        self._columns.update(islice(new.items(), limits.COLUMNS - len(self._columns)))
        if self.guess:
            found = (guess_roles if first else roles_by_name)(self._columns.values())
            for role, names in found.items():
                self.roles[role] = list(dict.fromkeys(names + self.roles[role]))
            self._correct()
        self._plan.cache_clear()

    def record(self, place: str, values: dict[str, FieldValue]) -> Record:
        """Make a record of a flattened row whose columns are known."""
        values = _with_precision(values) if "date_precision" in values else values
        plan = self._plan(tuple(values))
        title = " ".join(as_text(values[plan.title]).split()) if plan.title else ""
        text = "\n\n".join([self._prose(name, values[name]) for name in plan.text])
        if title and text in _NO_TEXT:
            text = ""
        if not title and not text:
            raise ReadError("It has no title and no text.")
        if len(title) + len(text) > limits.DOCUMENT_CHARACTERS:
            raise ReadError(limits.DOCUMENT_TOO_LONG)
        record = Record(self.source, place, None, title, text)
        if plan.id:
            record.id = as_text(values[plan.id])
            if len(record.id) > limits.ID_CHARACTERS:
                raise ReadError(f"Its id is longer than {limits.ID_CHARACTERS} characters.")
        if plan.url:
            self._set_url(record, plan.url, values[plan.url])
        if plan.date:
            self._set_date(record, plan.date, values[plan.date])
        for name in plan.fields:
            self._set_field(record, name, values[name])
        return record

    def columns(self) -> Columns:
        """Return the corrections with every guess filled in."""
        first = {role: clean(names[0]) if names else "" for role, names in self.roles.items()}
        text = self.roles["text"] if self._joins_text else self.roles["text"][:1]
        fields = self._make_plan(tuple(self._columns)).fields
        return Columns(
            id=first["id"],
            title=first["title"],
            text=tuple(map(clean, text)),
            url=first["url"],
            date=first["date"],
            day_first=self.asked.day_first,
            types={clean(name): self._field(name)[1] for name in fields},
        )

    def _prose(self, name: str, value: FieldValue) -> str:
        text = as_text(value, "\n\n")
        if self.guess and self._columns[name].is_html:
            from searchui.ingest.formats import web_page  # its library loads slowly

            return clean(web_page.text_of(web_page.parse(text)))
        return text

    def _correct(self) -> None:
        asked = {role: getattr(self.asked, role) for role in ROLE_NAMES}
        chosen = {
            role: [self._find(name) for name in (names if role == "text" else [names]) if name]
            for role, names in asked.items()
            if names is not None
        }
        taken = {name for names in chosen.values() for name in names}
        for role, guessed in self.roles.items():
            if role not in chosen:
                self.roles[role] = [name for name in guessed if name not in taken]
            elif chosen[role] != guessed[:1]:  # a confirmed guess keeps its stand-ins
                self.roles[role] = chosen[role]
        self._joins_text = len(chosen.get("text", ())) > 1

    def _find(self, wanted: str) -> str:
        for reread in (False, True):
            if reread:
                self.names.update(_names(self._reread()))
            for spell in (clean, normalise):
                if found := [name for name in self.names if spell(name) == spell(wanted)]:
                    return found[0]
        names = ", ".join(map(clean, list(self.names)[:50]))
        raise NoSuchColumnError(f"It has no column “{wanted}”. Its columns are: {names}.")

    def _make_plan(self, filled: tuple[str, ...]) -> Plan:
        found = {role: [n for n in names if n in filled] for role, names in self.roles.items()}
        one = {role: names[0] if names else "" for role, names in found.items()}
        text = found["text"] if self._joins_text else found["text"][:1]
        used = {*text, *(names[0] for names in found.values() if names)}
        fields = [name for name in filled if name not in used]
        return Plan(one["id"], one["title"], text, one["url"], one["date"], fields)

    def _field(self, name: str) -> tuple[str, FieldType]:
        if name not in self._fields:
            label = clean(name)[:100] or "unnamed"
            if any(label == taken for taken, _ in self._fields.values()):
                label = f"{label} {len(self._fields) + 1}"
            asked = {normalise(key): kind for key, kind in self.asked.types.items()}
            self._fields[name] = label, asked.get(normalise(name)) or self._columns[name].type
        return self._fields[name]

    def _set_field(self, record: Record, name: str, value: FieldValue) -> None:
        label, kind = self._fields.get(name) or self._field(name)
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
        label = f"{self._field(name)[0]} (as written)"
        record.fields[label], record.field_types[label] = as_text(value), "keyword"

    def _set_url(self, record: Record, name: str, value: FieldValue) -> None:
        record.url = first_link(value)
        if record.url != value:
            if normalise(name) == "url":
                self._keep_as_written(record, name, value)
            else:
                self._set_field(record, name, value)

    def _set_date(self, record: Record, name: str, value: FieldValue) -> None:
        whole = self._parse(name, value, date_readings)
        if whole is None and all(readings := date_readings(value)):
            self.ambiguous_date = _question(clean(name), value, readings)
            raise ReadError(self.ambiguous_date)
        if period := Period(whole) if whole else loose_date(value):
            record.date, record.date_precision = period
        if whole is None and normalise(name) != "date" and self._field(name)[1] == "number":
            self._set_field(record, name, value)  # a year is still wanted as a number
        elif (whole is None and record.date_precision == "day") or has_time(value):
            self._keep_as_written(record, name, value)

    def _parse(self, name: str, value: FieldValue, parser: Parser) -> Any:
        """Return the value's one reading, or the column's choice of two, or None."""
        readings = first, second = parser(value)
        if first is None or second is None or first == second:
            return second if first is None else first
        if parser is date_readings and self.asked.day_first is not None:
            return first if self.asked.day_first else second
        if name not in self._conventions:
            # One pass answers for every column that may come to ask.
            parsers = {n: _PARSERS[c.type] for n, c in self._columns.items() if _is_in_doubt(c)}
            settled = settle(_flat(self._reread()), parsers | {name: parser})
            self._conventions = settled | self._conventions
        choice = self._conventions[name]
        if choice is None and parser is date_readings and "." in str(value)[:3]:
            choice = 0  # no country writes the month first with dots
        return None if choice is None else readings[choice]


def _with_precision(values: dict[str, FieldValue]) -> dict[str, FieldValue]:
    """Join the API's `date` and `date_precision`, so that what it gave reads back the same."""
    precision, (date, _) = values["date_precision"], date_readings(values.get("date", ""))
    if precision not in get_args(Precision) or str(date) != values.get("date"):
        return values
    rest = {name: value for name, value in values.items() if name != "date_precision"}
    return rest | {"date": iso_date(date, str(precision)) or ""}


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


def _flat(rows: Iterable[Row]) -> Iterator[dict[str, FieldValue]]:
    for row in rows:
        with suppress(ReadError):  # reported when the row's own turn comes
            yield flatten(row.values)


def _names(rows: Iterable[Row]) -> dict[str, None]:
    names: dict[str, None] = {}
    for row in rows:
        if not row.values.keys() <= names.keys():
            # A blank cell still names a column.
            filled = {name: value or "-" for name, value in row.values.items()}
            for flat in _flat([row._replace(values=filled)]):
                names.update(dict.fromkeys(flat))
    return names
