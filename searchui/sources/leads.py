"""Read what is categorised of each result: its title and opening, with their stored words."""

import datetime
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection

from clustering.text import Analysis, analyze, get_language
from searchui.derived.words import analyzer_of, lead_of
from searchui.models import Collection, Document
from searchui.models.documents import LEAD_LENGTH


class Leads(NamedTuple):
    keys: list[int]
    dates: list[datetime.date | None]
    analysis: Analysis


def read_rows(collection: Collection, keys: Sequence[int], columns: str) -> list[tuple[Any, ...]]:
    """Return each document's key and SQL `columns`, in order, without any that has been deleted.

    The ORM would take longer to build this query than the database takes to answer it.
    """
    listed = ",".join(map("{:d}".format, keys)) or "NULL"
    with connection.cursor() as cursor:
        cursor.execute(
            f'SELECT "key", {columns} FROM {Document._meta.db_table} '
            f'WHERE collection_id = %s AND "key" IN ({listed})',
            [collection.pk],
        )
        by_key = {row[0]: row for row in cursor.fetchall()}
    return [by_key[key] for key in keys if key in by_key]


def read_leads(collection: Collection, keys: Sequence[int]) -> Leads:
    columns = f"date, title, substr(text, 1, {LEAD_LENGTH}), words, analyzer"
    rows = read_rows(collection, keys, columns)
    found, dates, titles, texts, words, analyzers = zip(*rows, strict=True) if rows else [()] * 6
    leads, language = list(map(lead_of, titles, texts)), get_language(collection.language)
    # After a change of language or an upgrade, a job takes a while to redo the stored words.
    if set(analyzers) == {analyzer_of(collection)}:
        return Leads(list(found), list(dates), Analysis.load(leads, language, words))
    return Leads(list(found), list(dates), analyze(leads, language))
