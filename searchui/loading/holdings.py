"""Which files hold a document. It is stored once, and stays as long as any of them has it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, Func, OuterRef, Q, QuerySet, Subquery

from searchui.models import Collection, Copy, Document, Source

_A_QUERY = 2000


@dataclass(slots=True)
class Held:
    """What tells a stored document from the others, and the sources that have it."""

    key: int
    id: str
    digest: str
    sources: set[int]


def fetch(documents: QuerySet[Document]) -> list[Held]:
    """Return the documents in the order of their keys."""
    rows = documents.values_list("key", "record_id", "digest", "source", "copies__source")
    held: list[Held] = []
    for key, id_, digest, source, copy in sorted(rows):
        if not held or held[-1].key != key:
            held.append(Held(key, id_, digest, {source}))
        if copy:
            held[-1].sources.add(copy)
    return held


def of(sources: list[int]) -> Iterator[tuple[int, int]]:
    """Yield each of the sources with the key of each document that it holds."""
    for start in range(0, len(sources), _A_QUERY):
        some = sources[start : start + _A_QUERY]
        yield from Document.objects.filter(source__in=some).values_list("source", "key").iterator()
        copies = Copy.objects.filter(source__in=some)
        yield from copies.values_list("source", "document__key").iterator()


def held_only_by(collection: Collection, sources: Mapping[int, set[int]]) -> Iterator[int]:
    """Yield a source for each document, given by its key, that has no others than these."""
    keys = list(sources)
    for start in range(0, len(keys), _A_QUERY):
        for document in fetch(collection.documents.filter(key__in=keys[start : start + _A_QUERY])):
            if document.sources <= sources[document.key]:
                yield min(document.sources)


def own_fields(fields: Mapping[str, Any], origin: Mapping[str, Any]) -> dict[str, Any]:
    """Return a document's fields without those that its source's origin gave it."""
    return {name: value for name, value in fields.items() if origin.get(name) != value}


def held_by(sources: QuerySet[Source]) -> Q:
    """Return the filter for documents that any of the sources has."""
    copies = Copy.objects.filter(source__in=sources)
    return Q(source__in=sources) | Q(pk__in=copies.values("document"))


def largest_first(sources: QuerySet[Source]) -> QuerySet[Any]:
    """Give each source a `size`: how many documents it has."""
    copies = Copy.objects.filter(source=OuterRef("pk")).values(n=Func("pk", function="COUNT"))
    return sources.annotate(size=Count("documents") + Subquery(copies)).order_by("-size", "name")


def assign(collection: Collection, holders: Mapping[int, set[int]]) -> dict[int, tuple[int, int]]:
    """Give each document, by its key, these sources and no others.

    Return the old and the new `source` of those, by primary key, in which it changed.
    """
    rows = collection.documents.filter(key__in=holders).values_list("pk", "key", "source")
    copies, moves = [], dict[int, list[int]]()
    changed = {}
    for pk, key, first in (stored := list(rows)):
        if first not in holders[key]:
            changed[pk] = first, min(holders[key])
            first = changed[pk][1]
            moves.setdefault(first, []).append(pk)
        copies += [Copy(document_id=pk, source_id=source) for source in holders[key] - {first}]
    Copy.objects.filter(document__in=[pk for pk, _, _ in stored]).delete()
    Copy.objects.bulk_create(copies)
    for source, pks in moves.items():
        Document.objects.filter(pk__in=pks).update(source=source)
    return changed


def forget_if_empty(sources: Iterable[int]) -> None:
    empty = [~Exists(model.objects.filter(source=OuterRef("pk"))) for model in (Document, Copy)]
    Source.objects.filter(*empty, pk__in=set(sources)).delete()
