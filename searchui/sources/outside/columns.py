"""Turn a source's rows into records, with the loader's guesses and its rules for cells."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from searchui.errors import UserError
from searchui.ingest import Columns, FieldValue, ReadError, Record, Skipped
from searchui.ingest.guessing import profile
from searchui.ingest.names import ROLE_NAMES
from searchui.ingest.records import Row
from searchui.ingest.table import Table
from searchui.ingest.values import as_text, clean, flatten
from searchui.models.connections import Connection
from searchui.sources.outside.kinds import KINDS
from searchui.sources.outside.service import Values

VECTOR_LENGTH = 32  # a longer list of numbers is an embedding, and of no use to a reader

Flat = dict[str, FieldValue]


class Guess(NamedTuple):
    columns: Columns
    names: list[str]  # of all columns
    html: list[str]
    vectors: list[str]


def guess(connection: Connection, sample: list[Values], given: Columns) -> Guess:
    """Fill in what `given` leaves open. Raises UserError if it names a column that no row has."""
    vectors = sorted({name for row in sample for name in _vectors(row)})
    flat = [_flat(row, [*vectors, *connection.left_out]) for row in sample]
    if not (rows := [Row("", "", values) for values in flat if values]):
        return Guess(given, [], [], vectors)
    if given.id is None:
        given = replace(given, id=KINDS[connection.kind].id_column)
    table = Table("", given, lambda: rows)
    try:
        table.learn(rows)
    except ReadError as error:
        raise UserError(f"{connection}: {error}") from None
    html = [name for name, column in profile(flat, ()).items() if column.is_html]
    return Guess(table.columns(), list(table.names), html, vectors)


def read_records(
    connection: Connection, rows: list[Values], source: str
) -> Iterator[Record | Skipped]:
    """Read the rows of one page."""
    if (fields := KINDS[connection.kind].fields) is not None:
        columns, flat = Columns(types=fields), [_flat(row, []) for row in rows]
    else:
        columns, html = Columns.from_dict(connection.columns), connection.html_columns
        left_out = connection.left_out
        if any(getattr(columns, role) is None for role in ROLE_NAMES):  # it gave no sample
            columns, _, html, vectors = guess(connection, rows, columns)
            left_out = [*left_out, *vectors]
        flat = [_with_roles(_flat(row, left_out), columns, html) for row in rows]
    page = [Row(source, "", values) for values in flat]
    asked = Columns(types=columns.types, day_first=columns.day_first)
    table = Table(source, asked, lambda: page, guess=False)
    for row in page:
        place = f"id {row.values['id']}"[:200] if "id" in row.values else "a result"
        try:
            if not table.knows(row.values):
                table.learn([row])
            yield _record(table, place, row.values)
        except ReadError as error:
            yield Skipped(source, place, str(error))


def _record(table: Table, place: str, values: Flat) -> Record:
    """A date in doubt, or a link too long to be an id, is not worth a result."""
    for spared in ((), ("date",)):
        with suppress(ReadError):
            kept = {n: v for n, v in values.items() if n not in spared} if spared else values
            return table.record(place, kept)
    return table.record(place, {name: values[name] for name in values if name != "id"})


def _flat(row: Values, left_out: list[str]) -> Flat:
    try:
        values = flatten(row)
    except ReadError:
        return {}
    if left_out:
        inside = tuple(f"{name}." for name in left_out)
        return {n: v for n, v in values.items() if n not in left_out and not n.startswith(inside)}
    return values


def _with_roles(values: Flat, columns: Columns, html: list[str]) -> Flat:
    """Name columns after their roles."""
    names = {"id": columns.id, "title": columns.title, "url": columns.url, "date": columns.date}
    roles = {role: values[name] for role, name in names.items() if name and name in values}
    texts = [_prose(values[name], name in html) for name in columns.text or () if name in values]
    if text := "\n\n".join(filter(None, texts)):
        roles["text"] = text
    used = {*names.values(), *(columns.text or ())}
    for name, value in values.items():
        if name not in used and not (name in roles and str(value) == str(roles[name])):
            roles[f"{name} (field)" if name in ROLE_NAMES else name] = value
    return roles


def _prose(value: FieldValue, is_html: bool) -> str:
    text = as_text(value, "\n\n")
    if is_html:
        from searchui.ingest.formats import html_text  # its library loads slowly

        with suppress(ReadError):
            return clean(html_text.html_to_text(text))
    return text


def _vectors(row: Values, prefix: str = "") -> Iterator[str]:
    for name, value in row.items():
        if isinstance(value, dict):
            yield from _vectors(value, f"{prefix}{name}.")
        elif isinstance(value, list) and len(value) >= VECTOR_LENGTH and float in map(type, value):
            yield prefix + name
