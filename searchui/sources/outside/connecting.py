"""Make or change an outside collection, after a test search of its source."""

from typing import Any

from django.db import transaction

from searchui.errors import UserError
from searchui.ingest import Columns, Record, guess_language
from searchui.loading import collections
from searchui.models import Collection
from searchui.models.connections import Connection
from searchui.sources.outside import client, pacing
from searchui.sources.outside.addresses import Address
from searchui.sources.outside.columns import guess, read_records
from searchui.sources.outside.failures import reading_reply
from searchui.sources.outside.kinds import KINDS, can_answer, walk
from searchui.sources.outside.service import Values

SAMPLE_SIZE = 200  # rows from which an engine's columns are guessed
TEST_SIZE = 10
TEST_QUERY = "science"  # for the services that need one


def point(connection: Connection, kind: str, address: Address) -> None:
    """Change a connection without saving it. Credentials never move on to another server."""
    if kind not in KINDS:
        raise UserError(f"The kind must be one of {', '.join(KINDS)}.")
    if not (address.key.isascii() and all(map(str.isprintable, address))):
        raise UserError("The credentials hold a character that cannot be sent.")
    place, former = map(_without_parameters, (address.url, connection.url))
    if (kind, place) != (connection.kind, former):
        connection.columns, connection.html_columns = {}, []  # what is left out stays so
    if _server(address.url) != _server(connection.url) or any(address[1:]):
        _, connection.user, connection.password, connection.key = address
    connection.kind, connection.url = kind, address.url


def take_sample(connection: Connection, query: str = "") -> list[Values]:
    """Run a test search, and return its rows."""
    kind = KINDS[connection.kind]
    query = query if can_answer(connection, query) else TEST_QUERY
    with kind(connection, client.READER) as service, pacing.place_for(connection):
        pages = walk(service, query, SAMPLE_SIZE if kind.fields is None else TEST_SIZE)
        return next((page.rows for page in pages), [])


def fit(connection: Connection, sample: list[Values], given: Columns) -> list[str]:
    """Settle an engine's columns, with `given` over those that it has. Return all their names."""
    if KINDS[connection.kind].fields is not None:
        if given != Columns():
            raise UserError(f"The columns of {connection.get_kind_display()} are always the same.")
        return []
    with reading_reply(connection):
        found = guess(connection, sample, Columns())
        kept = Columns.from_dict(connection.columns)
        chosen = {
            role: value
            for role, value in vars(kept).items()
            if role == "types" or _is_there(value, found.names, connection.left_out)
        }
        chosen |= {role: value for role, value in vars(given).items() if value is not None}
        chosen["types"] = {**kept.types, **given.types}
        found = guess(connection, sample, Columns(**chosen))
    connection.columns = found.columns.as_dict()
    connection.html_columns = found.html if sample else connection.html_columns
    connection.left_out = sorted({*connection.left_out, *found.vectors})
    return found.names


def records_of(connection: Connection, sample: list[Values]) -> list[Record]:
    with reading_reply(connection):
        return [each for each in read_records(connection, sample, "") if isinstance(each, Record)]


def save(name: str, connection: Connection, sample: list[Values], **settings: Any) -> Collection:
    """Store the connection, and create its collection if it has none."""
    kind = KINDS[connection.kind]
    with transaction.atomic():
        if connection.pk:
            collection = collections.update(connection.collection, **settings)
        else:
            # A public service's test search says nothing of what readers will ask it.
            records = records_of(connection, sample) if kind.fields is None else []
            language = guess_language(f"{each.title} {each.text}" for each in records)
            usual = {"language": language, "shown_fields": list(kind.shown_fields), "model": ""}
            connection.collection = collection = collections.create(name, **usual | settings)
        connection.save()
        collection.field_types = dict(kind.fields or connection.columns.get("types", {}))
        collection.save(update_fields=["field_types"])
    return collection


def _is_there(column: Any, names: list[str], left_out: list[str]) -> bool:
    """A role whose column has gone is guessed again. An empty sample tells nothing."""
    if isinstance(column, bool) or not column:
        return True
    wanted = set(column if isinstance(column, tuple) else [column])
    return wanted.isdisjoint(left_out) and (not names or wanted <= set(names))


def _without_parameters(url: str) -> str:
    return url.partition("?")[0]


def _server(url: str) -> list[str]:
    return _without_parameters(url).split("/")[:3]
