"""Write and delete documents, a short transaction at a time. The index follows by version."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from searchui.ingest import Record, Skipped
from searchui.jobs.progress import Progress, no_progress
from searchui.loading import changes, holdings
from searchui.loading.holdings import Held
from searchui.loading.report import Report
from searchui.loading.writing import DocumentWriter
from searchui.models import Collection

# A batch holds the write lock for well under a second.
BATCH = 2000
BATCH_CHARACTERS = 4_000_000


def store(
    collection: Collection,
    records: Iterable[Record | Skipped],
    progress: Progress = no_progress,
    *,
    global_ids: bool = False,
    report: Report | None = None,
) -> Report:
    """Add or update documents. Whatever stops this, each batch is stored whole or not at all.

    `global_ids` is the collection's setting of that name, for this call alone. A given `report` is
    filled batch by batch, so that it also tells of a load that stopped.
    """
    collection.refresh_from_db(fields=[*changes.COUNTERS, "language"])
    writer = DocumentWriter(collection, report or Report(), global_ids)
    for batch in batches(records):
        writer.write(batch)
        progress("Loading", writer.report.loaded, 0)
    return writer.report


def delete_documents(
    collection: Collection, keys: Iterable[int], only_from: Iterable[int] = ()
) -> int:
    """Delete the documents that have these keys, and return how many went.

    A document that one of the sources `only_from` shares with another source stays with that one.
    """
    leaving = set(only_from)
    return _part(collection, keys, lambda held: held.sources & leaving or held.sources)


def release(collection: Collection, sources: Mapping[int, set[int]]) -> int:
    """Take documents, by their keys, from these sources. Return how many went altogether."""
    return _part(collection, sources, lambda held: held.sources & sources[held.key])


def _part(collection: Collection, keys: Iterable[int], leaving: Callable[[Held], set[int]]) -> int:
    remaining, deleted = iter(keys), 0
    while batch := list(islice(remaining, BATCH)):
        with changes.changing(collection):
            documents = holdings.fetch(collection.documents.filter(key__in=batch))
            left: set[int] = set()
            for document in documents:
                released = leaving(document)
                left |= released
                document.sources = document.sources - released
            deleted += changes.rehouse(collection, documents)
            changes.leave(collection, left)
    return deleted


def batches(records: Iterable[Record | Skipped]) -> Iterator[list[Record | Skipped]]:
    batch: list[Record | Skipped] = []
    characters = 0
    for record in records:
        batch.append(record)
        if isinstance(record, Record):
            characters += len(record.text) + len(record.title)
            if record.fields:
                characters += len(str(record.fields))
        if len(batch) == BATCH or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
