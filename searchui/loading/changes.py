"""What every change of documents has to keep in step: counters, fields, sources and stamps."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from django.db import connection, transaction

from searchui.errors import UserError
from searchui.ingest.origins import ORIGIN_TYPES
from searchui.loading import holdings
from searchui.loading.holdings import Held
from searchui.models import Collection, Document, Removal, Source

COUNTERS = ["version", "erased", "revision", "size", "last_key", "field_types", "field_counts"]

_ROWS_A_QUERY = 2000
_RELABEL = f"UPDATE {Document._meta.db_table} SET fields = %s, version = %s WHERE id = %s"

to_json = json.JSONEncoder(sort_keys=True, ensure_ascii=False, separators=(",", ":")).encode


@contextmanager
def changing(collection: Collection) -> Iterator[bool]:
    """Lock the collection and save its counters after. Yields whether others had changed it."""
    with transaction.atomic():
        row = Collection.objects.select_for_update(no_key=True).filter(pk=collection.pk)
        stored = row.values(*COUNTERS, "language").first()
        if stored is None:
            raise UserError("The collection has been deleted.")
        changed = any(getattr(collection, name) != stored[name] for name in stored)
        vars(collection).update(stored)
        yield changed
        if collection.version != stored["version"] and not _has_only_grown(collection, stored):
            collection.erased = collection.version
        types = collection.field_types
        # A field lasts as long as a document has it.
        collection.field_types = {
            name: types.get(name) or ORIGIN_TYPES.get(name, "keyword")
            for name in {**types, **collection.field_counts}
            if name in collection.field_counts
        }
        collection.revision += collection.field_types != stored["field_types"]
        if (collection.version, collection.revision) != (stored["version"], stored["revision"]):
            collection.save(update_fields=COUNTERS)


def _has_only_grown(collection: Collection, before: dict) -> bool:
    """Say whether no document was deleted or written over."""
    written = collection.documents.filter(version__gt=before["version"]).count()
    return written == collection.size - before["size"] == collection.last_key - before["last_key"]


def count_fields(
    collection: Collection, gone: Iterable[Iterable[str]], come: Iterable[Iterable[str]] = ()
) -> None:
    """Take note of the fields of documents that go, and of those that come."""
    counts = Counter(collection.field_counts)
    counts.subtract(name for names in gone for name in names)
    counts.update(name for names in come for name in names)
    collection.field_counts = dict(+counts)


def fields_of(collection: Collection, keys: list[int]) -> Iterable[dict[str, Any]]:
    documents = collection.documents.filter(key__in=keys)
    return documents.values_list("fields", flat=True) if collection.field_counts else ()


def rehouse(collection: Collection, documents: list[Held]) -> int:
    """Store which sources hold the documents. Delete those that none holds, and count them."""
    if holders := {document.key: document.sources for document in documents if document.sources}:
        moves = holdings.assign(collection, holders)
        involved = Source.objects.filter(pk__in={s for move in moves.values() for s in move})
        origins = dict(involved.values_list("pk", "origin"))
        relabel(collection, {pk: (origins[old], origins[new]) for pk, (old, new) in moves.items()})
        collection.revision += 1  # tells a load in another process to look again
    if keys := [document.key for document in documents if not document.sources]:
        count_fields(collection, fields_of(collection, keys))
        collection.documents.filter(key__in=keys).only("pk").delete()
        collection.version += 1
        collection.size -= len(keys)
        Removal.objects.bulk_create(
            Removal(collection=collection, key=key, version=collection.version) for key in keys
        )
    return len(keys)


def relabel(collection: Collection, origins: Mapping[int, tuple[dict, dict]]) -> None:
    """Give documents, by their primary keys, the fields of a new origin in place of the old."""
    pks = [pk for pk, (old, new) in origins.items() if old != new]
    collection.version += bool(pks)
    for start in range(0, len(pks), _ROWS_A_QUERY):
        rows = Document.objects.filter(pk__in=pks[start : start + _ROWS_A_QUERY])
        before, after = dict(rows.values_list("pk", "fields")), {}
        for pk, fields in before.items():
            old, new = origins[pk]
            after[pk] = new | holdings.own_fields(fields, old)
        count_fields(collection, before.values(), after.values())
        with connection.cursor() as cursor:
            version = collection.version
            cursor.executemany(_RELABEL, [(to_json(after[pk]), version, pk) for pk in after])


def leave(collection: Collection, sources: set[int]) -> None:
    """Tidy up after sources that have lost documents."""
    if sources:
        names = Source.objects.filter(pk__in=sources).values_list("name", flat=True)
        outdate_files(collection, names)
        holdings.forget_if_empty(sources)


def outdate_files(collection: Collection, sources: Iterable[str]) -> None:
    """Have the next load read these sources' files, even if they have not changed."""
    files = {name for source in sources for name in enclosing(source)}
    collection.files.filter(name__in=files).exclude(stamp="").update(stamp="")


def enclosing(name: str) -> list[str]:
    """Return a source's name, then those of the workbook, archives and folders that it lies in.

    >>> enclosing("a.zip/b.xlsx/Sheet1")
    ['a.zip/b.xlsx/Sheet1', 'a.zip/b.xlsx', 'a.zip']
    """
    return list(accumulate(name.split("/"), "{}/{}".format))[::-1]
