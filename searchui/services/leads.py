"""Read what is categorised of each result: its title and opening, with their stored words."""

import datetime
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Left

from clustering.text import Analysis, analyze, get_language
from searchui.models import Collection, Document
from searchui.models.documents import LEAD_LENGTH
from searchui.services.words import analyzer_of, lead_of


class Leads(NamedTuple):
    keys: list[int]
    dates: list[datetime.date | None]
    analysis: Analysis


def with_keys(collection: Collection, keys: Iterable[int]) -> QuerySet[Document]:
    # The ORM would take longer to bind each key than the database takes to find it.
    listed = RawSQL(",".join(f"{key:d}" for key in keys) or "NULL", [])
    return Document.objects.filter(collection=collection, key__in=listed)


def read_leads(collection: Collection, keys: Sequence[int]) -> Leads:
    """Keep the order of `keys`, without any that the index lists but that has been deleted."""
    stored = with_keys(collection, keys).values_list(
        "key", "date", "title", Left("text", LEAD_LENGTH), "words", "analyzer"
    )
    by_key = {row[0]: row for row in stored}
    rows = [by_key[key] for key in keys if key in by_key]
    found, dates, titles, texts, words, analyzers = zip(*rows, strict=True) if rows else [()] * 6
    leads, language = list(map(lead_of, titles, texts)), get_language(collection.language)
    # After a change of language or an upgrade, a job takes a while to redo the stored words.
    if set(analyzers) == {analyzer_of(collection)}:
        return Leads(list(found), list(dates), Analysis.load(leads, language, words))
    return Leads(list(found), list(dates), analyze(leads, language))
