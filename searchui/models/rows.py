"""Read many documents by key. The ORM would take longer over the query than the database does."""

from collections import namedtuple
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Any

from django.db import connection

from searchui.models.collections import Collection
from searchui.models.documents import Document


def sql_list(numbers: Iterable[int]) -> str:
    """Return what goes in the brackets of SQL's `IN (...)`. Anything but integers is an error."""
    return ",".join(map("{:d}".format, numbers)) or "NULL"


def read_rows(
    collection: Collection, keys: Sequence[int], *columns: str, text_length: int
) -> list[Any]:
    """Return a named tuple for each key, in order, without documents that have been deleted.

    Each has `key`, the `columns`, and as `text` the first `text_length` characters.
    """
    # The database reads all of a text to give even none of it.
    text = f"substr(text, 1, {text_length:d})" if text_length else "''"
    selected = ", ".join(['"key"', *columns, text])
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {selected} "
            f'FROM {Document._meta.db_table} WHERE collection_id = %s AND "key" IN '
            f"({sql_list(keys)})",
            [collection.pk],
        )
        as_row = partial(tuple.__new__, _row_type(columns))  # `_make` is a Python call a row
        by_key = {row.key: row for row in map(as_row, cursor.fetchall())}
    return [by_key[key] for key in keys if key in by_key]


@cache
def _row_type(columns: tuple[str, ...]) -> Any:
    return namedtuple("DocumentRow", ["key", *columns, "text"])
