"""Turn one table's rows into records, with the guessed or corrected columns."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from searchui.ingest import limits
from searchui.ingest.cells import Cells, with_precision
from searchui.ingest.corrections import Correction, Corrections
from searchui.ingest.guessing import Column, Roles, guess_roles, profile, roles_by_name
from searchui.ingest.names import ROLE_NAMES, normalise
from searchui.ingest.records import Columns, FieldValue, ReadError, Record, Row
from searchui.ingest.values import as_text, clean, flatten

EMPTY_ROW = "It has no title and no text."
# What R, databases and Scopus write for a missing text. It would make a category.
_NO_TEXT = ("NA", "N/A", "NaN", "NULL", "\\N", "[No abstract available]")
_EXPORT_KEYS = {*ROLE_NAMES, "fields"}  # of a document, as we export it
_NAMES_LISTED = 50
_SHAPES_KEPT = 1024  # sparse JSON may have a new one in every row


class NoSuchColumnError(ReadError):
    """A correction names a column that the table lacks."""


class RowShape(NamedTuple):
    """Where each part of a record comes from, for the rows that fill the same columns."""

    id: str
    title: str
    text: list[str]
    url: str
    date: str
    fields: list[str]


class Table:
    """The roles and types of a table's columns.

    Plain `Columns` must fit the table, while `Corrections` apply as far as they do.
    `reread` gives the rows again from the start, for questions that a sample cannot answer.
    Without `guess` the columns are our own readers', named after their roles.
    """

    def __init__(
        self,
        source: str,
        corrections: Columns | Corrections,
        reread: Callable[[], Iterable[Row]],
        guess: bool = True,
    ) -> None:
        self.source, self.guess = source, guess
        self.names: dict[str, None] = {}  # in order, with those that have so far been blank
        self.roles: Roles = {role: [] if guess else [role] for role in ROLE_NAMES}
        self.asked = corrections if isinstance(corrections, Columns) else Columns()
        self.lacking: list[str] = []  # columns that the corrections named in vain
        self._corrections, self._reread = corrections, reread
        self._columns: dict[str, Column] = {}
        self._first_names: tuple[str, ...] = ()
        self._has_all_names = self._joins_text = False
        self._shapes: dict[tuple[str, ...], RowShape] = {}

    @property
    def correction(self) -> Correction:
        """Return what to keep, for the table to be read in the same way again."""
        return Correction(self._first_names, self.asked)

    @property
    def ambiguous_date(self) -> str:
        return self._cells.ambiguous_date if self._columns else ""

    @property
    def main_column(self) -> Column | None:
        """Return the sample of the texts, or else of the titles."""
        names = self.roles["text"] + self.roles["title"]
        return next(filter(None, map(self._columns.get, names)), None)

    @cached_property
    def _cells(self) -> Cells:
        reread = self._reread  # a reference to the table would keep its sample from being freed
        return Cells(self._columns, self.asked, lambda: _flat(reread()))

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
        if first:
            self._choose()
        if self.guess:
            if (
                sample[0].values.keys() >= _EXPORT_KEYS
            ):  # a role that is blank there has no stand-in
                found = {role: [role] for role in ROLE_NAMES}
            else:
                found = (guess_roles if first else roles_by_name)(self._columns.values())
            for role, names in found.items():
                self.roles[role] = list(dict.fromkeys(names + self.roles[role]))
            self._correct()
        self._shapes.clear()

    def record(self, place: str, values: dict[str, FieldValue]) -> Record:
        """Make a record of a flattened row whose columns are known."""
        values = with_precision(values) if "date_precision" in values else values
        shape = self._shape(tuple(values))
        title = " ".join(as_text(values[shape.title]).split()) if shape.title else ""
        text = "\n\n".join([self._prose(name, values[name]) for name in shape.text])
        if title and text in _NO_TEXT:
            text = ""
        if not title and not text:
            raise ReadError(EMPTY_ROW)
        if len(title) + len(text) > limits.DOCUMENT_CHARACTERS:
            raise ReadError(limits.DOCUMENT_TOO_LONG)
        record = Record(self.source, place, None, title, text, retyped=self._cells.retyped)
        if shape.id:
            record.id = as_text(values[shape.id])
            if len(record.id) > limits.ID_CHARACTERS:
                raise ReadError(f"Its id is longer than {limits.ID_CHARACTERS} characters.")
        if shape.url:
            self._cells.set_url(record, shape.url, values[shape.url])
        if shape.date:
            self._cells.set_date(record, shape.date, values[shape.date])
        for name in shape.fields:
            self._cells.set_field(record, name, values[name])
        return record

    def columns(self) -> Columns:
        """Return the corrections with every guess filled in."""
        first = {role: clean(names[0]) if names else "" for role, names in self.roles.items()}
        text = self.roles["text"] if self._joins_text else self.roles["text"][:1]
        fields = self._make_shape(tuple(self._columns)).fields
        return Columns(
            id=first["id"],
            title=first["title"],
            text=tuple(map(clean, text)),
            url=first["url"],
            date=first["date"],
            day_first=self.asked.day_first,
            types={clean(name): self._cells.field(name).type for name in fields},
        )

    def _prose(self, name: str, value: FieldValue) -> str:
        text = as_text(value, "\n\n")
        if self.guess and self._columns[name].is_html:
            from searchui.ingest.formats import html_text  # its library loads slowly

            return clean(html_text.html_to_text(text))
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

    def lack_of(self, column: str) -> str:
        names = ", ".join(map(clean, list(self.names)[:_NAMES_LISTED]))
        return f"It has no column “{column}”. Its columns are: {names}."

    def _choose(self) -> None:
        self._first_names = tuple(map(clean, self.names)) if self.guess else ()
        if isinstance(self._corrections, Corrections):
            self.asked, self.lacking = self._corrections.choose(
                self._first_names, lambda name: self._search(name) is not None
            )

    def _find(self, wanted: str) -> str:
        if (found := self._search(wanted)) is None:
            raise NoSuchColumnError(self.lack_of(wanted))
        return found

    def _search(self, wanted: str) -> str | None:
        for spell in (clean, normalise):
            if found := [name for name in self.names if spell(name) == spell(wanted)]:
                return found[0]
        if self._has_all_names:
            return None
        self.names.update(_names(self._reread()))
        self._has_all_names = True
        return self._search(wanted)

    def _shape(self, filled: tuple[str, ...]) -> RowShape:
        if filled not in self._shapes:
            if len(self._shapes) == _SHAPES_KEPT:
                self._shapes.clear()
            self._shapes[filled] = self._make_shape(filled)
        return self._shapes[filled]

    def _make_shape(self, filled: tuple[str, ...]) -> RowShape:
        found = {role: [n for n in names if n in filled] for role, names in self.roles.items()}
        one = {role: names[0] if names else "" for role, names in found.items()}
        text = found["text"] if self._joins_text else found["text"][:1]
        used = {*text, *(names[0] for names in found.values() if names)}
        fields = [name for name in filled if name not in used]
        return RowShape(one["id"], one["title"], text, one["url"], one["date"], fields)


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
