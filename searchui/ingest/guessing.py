"""Guess each column's type and role from its name and a sample of its values."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from searchui.ingest.dates import date_readings, loose_date
from searchui.ingest.names import (
    BIBLIOGRAPHIC,
    CODES,
    FACETS,
    LISTS,
    NOT_PROSE,
    PEOPLE,
    REMARKS,
    ROLE_NAMES,
    last_word,
    normalise,
)
from searchui.ingest.records import FieldType, FieldValue
from searchui.ingest.values import as_text, first_link, number_readings

Roles = dict[str, list[str]]  # role -> its columns; a row's first that is filled is used

_PLACEHOLDERS = frozenset(["", "n a", "na", "nan", "null", "none", "unknown", "n d", "tbd"])
_OPENING_TAG = re.compile(
    r"(?:<!--.{0,200}?-->\s*)?<(?:(?:jats:)?p|div|h[1-6]|[uo]l|table|html|!doctype)[\s>]", re.I
)
# What a citation, a postal address, a mail address or a file's path looks like.
_NOT_PROSE = re.compile(
    r"\b[12]\d{3}\b.{0,12}[;,] ?\d+ ?(\(.{1,9}\))? ?: ?\w?\d|\d ?\([\d-]{1,5}\)[,:] ?(pp?\. ?)?\d"
    r"|^\d+\w? (\S+ ){1,3}(Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Boulevard|Blvd)\b\.?(,|$)"
    r"|, [A-Z]{2},? \d{5}\b|^(Department|Dept\.?|School|Faculty|Institute) of [^.]*,.*,"
    r"|^[^@]{0,60}@\S+$|^([A-Z]:)?[/\\]\S+[/\\]"
)
_LONGEST_CITATION = 300  # characters. A longer value may well quote one.
_PERSON = re.compile(r"[^\W\d]+\.?( [^\W\d][\w'’-]*\.?){0,2}|@?[\w.]+")
_OTHERS_LINK = re.compile(r"licen[cs]e|rights|avatar|thumbnail|orcid", re.IGNORECASE)
_OWN_ID = re.compile(r"(issue|ticket|incident|response) (id|key|number)")
_VALUE_KEYS = ("content", "value", "text")
_LONGEST_KEYWORD = 60  # characters, on average
_JUDGED = 100  # values of a column that are parsed to find its type


@dataclass
class Column:
    name: str
    values: list[FieldValue]

    @cached_property
    def type(self) -> FieldType:
        if last_word(self.name) in CODES:
            return "keyword"
        if self.mostly(lambda value: number_readings(value) != (None, None)):
            return "number"
        if self.mostly(lambda value: any(date_readings(value))):
            return "date"
        if last_word(self.name) in LISTS or self.is_links or self.length <= _LONGEST_KEYWORD:
            return "keyword"
        return "text"

    @cached_property
    def length(self) -> float:
        """The mean length of a value, or of a list's item."""
        items = [v for value in self.values for v in (value if type(value) is list else [value])]
        return sum(len(str(item)) for item in items) / len(items)

    @cached_property
    def distinct(self) -> float:
        return len(set(map(as_text, self.values))) / len(self.values)

    @cached_property
    def is_links(self) -> bool:
        return self.mostly(first_link)

    @cached_property
    def is_html(self) -> bool:
        """As a site or a help desk exports it. Text that merely mentions a tag is not."""
        return 2 * sum(bool(_OPENING_TAG.match(str(v))) for v in self._judged) > len(self._judged)

    @property
    def is_dates(self) -> bool:
        return self.mostly(lambda value: any(date_readings(value)) or loose_date(value))

    @property
    def is_words(self) -> bool:
        return self.type in ("text", "keyword") and not self.is_links

    @cached_property
    def is_prose(self) -> bool:
        """Whether neither its name nor its values show it to be a citation, an address or such."""
        *before, last = normalise(self.name).split() or [""]
        is_person = last in ("name", "names") and not PEOPLE.isdisjoint(before)
        # "What should we do differently?" and "Reply to customer" are no such names.
        is_named = len(before) < 3 and "to" not in before and last in NOT_PROSE
        if is_person or is_named or "affiliation" in before:
            return False
        values = (str(v[0] if isinstance(v, list) else v) for v in self._judged)
        found = sum(len(v) < _LONGEST_CITATION and bool(_NOT_PROSE.search(v)) for v in values)
        return 2 * found <= len(self._judged)

    def mostly(self, test: Callable[[FieldValue], object]) -> bool:
        """Whether four values in five pass, or all but one of a handful."""
        misses = sum(not test(value) for value in self._judged)
        return misses <= max(len(self._judged) / 5, 1) and 2 * misses < len(self._judged)

    @cached_property
    def _judged(self) -> list[FieldValue]:
        spread = self.values[:: len(self.values) // _JUDGED + 1]
        return [
            value
            for value in spread
            if not isinstance(value, str) or len(value) > 8 or normalise(value) not in _PLACEHOLDERS
        ]


def profile(rows: Iterable[Mapping[str, FieldValue]], known: Collection[str]) -> dict[str, Column]:
    """Gather the values of each column that is not yet known."""
    columns: dict[str, Column] = {}
    for row in rows:
        for name, value in row.items():
            if name in columns:
                columns[name].values.append(value)
            elif name not in known:
                columns[name] = Column(name, [value])
    return columns


def roles_by_name(columns: Collection[Column]) -> Roles:
    """Find the columns that have one of a role's usual names, and values that bear it out."""
    named: dict[str, list[Column]] = {}
    for column in columns:
        named.setdefault(normalise(column.name), []).append(column)
    if not REMARKS.isdisjoint(named):  # beside a review, "name" is mostly its writer's
        named["name"] = [column for column in named.get("name", ()) if not _are_people(column)]
    roles: Roles = {}
    for role, (surest, *others) in ROLE_NAMES.items():
        likely = [c for name in others for c in named.get(name, ()) if _FITS[role](c)]
        roles[role] = [column.name for column in named.get(surest, []) + likely]
    return roles


def guess_roles(columns: Collection[Column]) -> Roles:
    """Go by whole names, then by parts of names, and for a role that neither gives, by values."""
    roles = roles_by_name(columns)
    first = next(iter(columns), None)
    columns = _candidates(columns, roles)

    def fitting(role: str) -> list[Column]:
        taken = {names[0] for names in roles.values() if names}
        return [column for column in columns if column.name not in taken and _FITS[role](column)]

    for role in _GUESSES:
        if not roles[role]:
            # "review_text" and "title.rendered" say nearly as much as "text" and "title".
            hinted = [c.name for c in fitting(role) if _hints(c.name, role, first=c is first)]
            usual = [n for n in hinted if normalise(n.rpartition(".")[2]) in ROLE_NAMES[role]]
            roles[role] = (usual or hinted)[:1]
    for role, guess in _GUESSES.items():
        roles[role] = roles[role] or [column.name for column in guess(fitting(role), roles)[:1]]
    return roles


def _are_people(column: Column) -> bool:
    return column.mostly(
        lambda v: _PERSON.fullmatch(str(v)) and (str(v).istitle() or " " not in str(v))
    )


def _candidates(columns: Collection[Column], roles: Roles) -> list[Column]:
    """Leave out the columns that only their name could give a role."""
    by_name = {column.name: column for column in columns}
    names = set(map(normalise, by_name))
    title = by_name[roles["title"][0]].values if roles["title"] else None

    def is_candidate(column: Column) -> bool:
        parent, _, key = column.name.rpartition(".")
        name = normalise(column.name)
        return not (
            column.values == title
            # {"name": "headline", "content": "Floods"}
            or (key in ("name", "type") and any(f"{parent}.{k}" in by_name for k in _VALUE_KEYS))
            or (name in ("note", "notes", "extra") and title and names & BIBLIOGRAPHIC)
            or (name == "name" and names & REMARKS and _are_people(column))
        )

    return list(filter(is_candidate, columns))


def _hints(name: str, role: str, first: bool) -> bool:
    if role == "id":  # further right, "user_id" points at something else
        is_own = first and last_word(name) in ("id", "ref", "reference", "no", "nr", "number")
        return is_own or last_word(name) == "pmid" or bool(_OWN_ID.fullmatch(normalise(name)))
    words = normalise(name).split()
    if role != "date" and not FACETS.isdisjoint(words):  # "Source title"
        return False
    is_title = not {"title", "titles", "headline"}.isdisjoint(words)  # "first name" is none
    if role == "title" or (role == "text" and is_title):
        return role == "title" and is_title
    if role == "url" and _OTHERS_LINK.search(name):
        return False
    return role in words or last_word(name) in ROLE_NAMES[role]


def _prose(columns: list[Column]) -> list[Column]:
    return [
        column
        for column in columns
        if FACETS.isdisjoint(normalise(column.name).split()) and last_word(column.name) not in CODES
    ]


def _longest(columns: list[Column], roles: Roles) -> list[Column]:
    """Beside a title, only sentences are the text; without one, the best there is must do."""
    columns = [c for c in _prose(columns) if c.length > 25] or ([] if roles["title"] else columns)
    return sorted(columns, key=lambda column: -column.length * len(column.values))


def _headings(columns: list[Column], roles: Roles) -> list[Column]:
    return [
        column
        for column in _prose(columns)
        if column.distinct > 0.9
        and column.length < 200
        and "." not in column.name  # a detail of something nested
        and column.mostly(lambda v: isinstance(v, str) and (" " in v or v.istitle()))
    ]


_FITS: dict[str, Callable[[Column], bool]] = {
    "id": lambda column: (
        column.distinct == 1 and column.type != "text" and list not in map(type, column.values)
    ),
    "title": lambda column: column.is_words and column.distinct > 0.3 and column.is_prose,
    "text": lambda column: (
        column.is_words and (column.distinct > 0.05 or column.type == "text") and column.is_prose
    ),
    "url": lambda column: column.is_links,
    "date": lambda column: column.is_dates,
}
_GUESSES: dict[str, Callable[[list[Column], Roles], list[Column]]] = {
    "id": lambda columns, roles: [],
    "url": lambda columns, roles: [c for c in columns if not _OTHERS_LINK.search(c.name)],
    "date": lambda columns, roles: [column for column in columns if column.type == "date"],
    "text": _longest,
    "title": _headings,
}
