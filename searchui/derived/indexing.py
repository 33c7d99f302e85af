"""Keep each collection's index in step with the database, which is the truth."""

import logging
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from django.conf import settings
from django.db.models.expressions import RawSQL

from clustering.text import get_language
from searchui.derived.stage import Stage
from searchui.index.batch import Entry, make_batch
from searchui.index.engine import Engine, NoIndexError, Stamp
from searchui.index.profile import Profile
from searchui.index.whoosh import WhooshEngine
from searchui.jobs.progress import Progress, no_progress
from searchui.models import Collection, Document
from searchui.models.jobs import Job
from searchui.models.rows import sql_list
from searchui.operations import stores

logger = logging.getLogger(__name__)

# A batch is analysed in memory, which takes some thirty times its size.
BATCH_BYTES = 12_000_000
# What a document, and each of its values, costs beyond its text.
_OVERHEAD = 60
_ROWS_A_QUERY = 900

_shared_profile = lru_cache(maxsize=64)(Profile)


def engine_of(collection: Collection) -> Engine:
    if settings.OPENSEARCH_URL:
        return stores.opensearch_engine(collection.uid.hex)
    return WhooshEngine(settings.DATA_DIR / "indexes" / collection.uid.hex)


def profile_of(collection: Collection) -> Profile:
    return _shared_profile(
        get_language(collection.language),
        tuple(sorted(collection.field_types.items())),
        collection.stop_word_list,
        collection.synonym_groups,
    )


def is_current(collection: Collection) -> bool:
    try:
        return engine_of(collection).reader().stamp == _stamp(collection)
    except NoIndexError:
        return False


def sync(collection: Collection, progress: Progress = no_progress) -> None:
    """Index what has changed, or everything if the index cannot be used. Safe to repeat."""
    _update(collection, progress, afresh=False)


def rebuild(collection: Collection, progress: Progress = no_progress) -> None:
    """Index everything again. Searches use the old index until the new one is whole."""
    _update(collection, progress, afresh=True)


def drop(collection: Collection) -> None:
    engine_of(collection).drop()


def _stamp(collection: Collection) -> Stamp:
    return Stamp(collection.version, profile_of(collection).analyzer)


def _update(collection: Collection, progress: Progress, afresh: bool) -> None:
    with engine_of(collection).writer() as writer:
        # Read under the lock, and before the rows: a change made meanwhile has a later version,
        # so the next sync takes it up.
        try:
            collection = Collection.objects.get(uid=collection.uid)
        except Collection.DoesNotExist:
            return
        held, wanted = writer.stamp, _stamp(collection)
        if held == wanted and not afresh:
            return
        # An index that is ahead belongs to a database that was since replaced.
        if afresh or not held or held.analyzer != wanted.analyzer or held.version > wanted.version:
            writer.clear()
            since = -1
        else:
            since = held.version
            removed = collection.removals.filter(version__gt=since).values_list("key", flat=True)
            writer.delete(list(removed))
        for entries in _changed(collection, since, progress):
            writer.add(make_batch(entries, get_language(collection.language)))
        writer.commit(wanted)
    for document in collection.documents.filter(key__in=writer.cut_short).defer("text"):
        _report_cut(collection, document)


def _report_cut(collection: Collection, document: Document) -> None:
    reason = (
        "It is larger than the search engine takes in one request, so only its beginning can be "
        "searched. Split it, or raise that limit and reindex."
    )
    logger.warning("%s, document %r: %s", collection.name, document.record_id, reason)
    for job in collection.jobs.filter(state=Job.State.RUNNING):
        place = f"id {document.record_id}"
        job.notes.create(skipped=False, source=document.source.name, place=place, reason=reason)


def _changed(collection: Collection, since: int, progress: Progress) -> Iterator[list[Entry]]:
    """Yield the documents written after a version, in batches of a bounded size."""
    changed = collection.documents.filter(version__gt=since).values_list("pk", flat=True)
    ids = np.sort(np.fromiter(changed.iterator(), np.int64))
    entries, size = [], 0
    for done in range(0, len(ids), _ROWS_A_QUERY):
        progress("Indexing", done, len(ids))
        listed = sql_list(ids[done : done + _ROWS_A_QUERY].tolist())
        rows = Document.objects.filter(pk__in=RawSQL(listed, ()))
        columns = rows.values_list("key", "title", "text", "date", "fields", "record_id")
        for entry in map(Entry._make, columns.iterator(chunk_size=20)):
            entries.append(entry)
            size += _cost(entry)
            if size >= BATCH_BYTES:
                yield entries
                entries, size = [], 0
    if entries:
        yield entries
    progress("Indexing", len(ids), len(ids))


def _cost(entry: Entry) -> int:
    """Count bytes, not characters: in Chinese every character is a word."""
    texts = (entry.title, entry.text, *map(str, entry.fields.values()))
    return sum(len(text.encode(errors="replace")) + _OVERHEAD for text in texts)


STAGE = Stage("index", is_current, sync, drop, urgent=True)
