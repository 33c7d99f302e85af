"""Change a few documents while the caller waits, leaving slow work to the worker."""

from collections.abc import Sequence
from contextlib import suppress

from searchui.derived import indexing
from searchui.errors import Unavailable
from searchui.ingest import Record
from searchui.jobs import queue
from searchui.loading import storing
from searchui.loading.report import Report
from searchui.models import Collection
from searchui.models.jobs import Job

INDEXED_AT_ONCE = 2000


def put(
    collection: Collection, records: Sequence[Record], *, global_ids: bool, terms: bool
) -> tuple[Report, Job | None]:
    """Store records. If they cannot be searched yet, also return the job that will index them."""
    # An index that is behind already, as during a load, may take minutes to catch up.
    at_once = len(records) <= INDEXED_AT_ONCE and _is_nearly_current(collection)
    report = storing.store(collection, records, global_ids=global_ids)
    job = None
    if not (at_once and _synced(collection)):
        job = queue.enqueue(collection, Job.Kind.INDEX)
    if terms and (report.added or report.updated):
        queue.enqueue(collection, Job.Kind.UPDATE)
    elif report.updated:  # the replaced text must still be purged
        queue.enqueue(collection, Job.Kind.INDEX)
    return report, job


def _is_nearly_current(collection: Collection) -> bool:
    with suppress(Unavailable):
        return collection.size <= INDEXED_AT_ONCE or indexing.is_current(collection)
    return False


def _synced(collection: Collection) -> bool:
    with suppress(Unavailable):
        indexing.sync(collection)
        return True
    return False
