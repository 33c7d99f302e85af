"""Whole documents with their topics, for an export. They are read a few at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Length

from searchui.accounts.shares import reserve
from searchui.analysis.scopes import Scope, SearchState
from searchui.ingest import iso_date
from searchui.models import Collection, Document
from searchui.search import exports
from searchui.search.answers import CHEAP_RESULTS
from searchui.search.folders import Folder
from searchui.topics.reading import topics_of

# No more documents than this are held at once, nor more text unless one document has it.
BATCH_DOCUMENTS, BATCH_CHARACTERS = 500, 2_000_000

_READ = ("key", "record_id", "title", "url", "date", "date_precision", "text", "fields")


def of_search(
    search: SearchState, keys: np.ndarray | None = None, scope: Scope | None = None
) -> exports.Export:
    """Export a search's documents, or the `keys` among them that were picked from a `scope`.

    Those that were picked by their categories come with them.
    """
    categories = None
    if search.has_choice or (scope and scope.kind == "categories"):
        categories = dict(zip(search.selection.answer.keys, search.selection.homes, strict=True))
    return whole(search.collection, search.keys() if keys is None else keys, categories)


def whole(
    collection: Collection,
    keys: np.ndarray | None = None,
    categories: Mapping[int, Sequence[Folder]] | None = None,
) -> exports.Export:
    """Export all documents, or those with these rising keys. Deleted ones are passed over."""
    if (collection.size if keys is None else len(keys)) > CHEAP_RESULTS:
        reserve()
    topics = topics_of(collection)
    paths = {topic.id: [above.name for above in topic.path] for topic in topics or ()}
    levels = exports.TOPIC_COLUMNS[: max([2, *map(len, paths.values())])]

    def entries() -> Iterator[exports.Entry]:
        for rows in _batches(collection, keys):
            read = [row.key for row in rows]
            homes = topics.homes_of(read).tolist() if topics else [None] * len(rows)
            for row, home in zip(rows, homes, strict=True):
                names = [*paths.get(home, ()), *[""] * len(levels)]  # type: ignore[arg-type]
                entry = {"id": row.record_id, **dict(zip(levels, names, strict=False))}
                if categories is not None:
                    entry |= exports.categories(categories[row.key])
                date = iso_date(row.date, row.date_precision)
                entry |= {"title": row.title, "url": row.url, "date": date, "text": row.text}
                yield entry | {"fields": row.fields}

    chosen = () if categories is None else exports.CATEGORY_COLUMNS
    columns = ("id", *levels, *chosen, "title", "url", "date", "text")
    return exports.Export(columns, list(collection.field_types), entries())


def _batches(collection: Collection, keys: np.ndarray | None) -> Iterator[list[Any]]:
    """No query stays open between batches, so a slow download holds up no writer."""
    documents = collection.documents.order_by("key")
    for lengths in _lengths(documents, keys):
        ends = np.cumsum([length for _, length in lengths]) // BATCH_CHARACTERS
        cuts = np.flatnonzero(np.diff(ends)) + 1
        for part in np.split(np.array([key for key, _ in lengths], np.int64), cuts):
            yield list(documents.filter(key__in=part.tolist()).values_list(*_READ, named=True))


def _lengths(
    documents: QuerySet[Document], keys: np.ndarray | None
) -> Iterator[list[tuple[int, int]]]:
    measured = documents.values_list("key", Length("text"))
    if keys is not None:
        for start in range(0, len(keys), BATCH_DOCUMENTS):
            yield list(measured.filter(key__in=keys[start : start + BATCH_DOCUMENTS].tolist()))
        return
    last = -1
    while lengths := list(measured.filter(key__gt=last)[:BATCH_DOCUMENTS]):
        yield lengths
        last = lengths[-1][0]
