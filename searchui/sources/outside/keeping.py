"""Keep an outside search's matches in an ordinary collection, as a job."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction

from searchui.derived import indexing, stages
from searchui.errors import UserError
from searchui.ingest import Record, Skipped
from searchui.jobs import queue
from searchui.jobs.progress import Progress, no_progress
from searchui.loading import collections, storing
from searchui.loading.job import save_report
from searchui.loading.report import Report
from searchui.models import Collection
from searchui.models.connections import Connection
from searchui.models.jobs import Job
from searchui.sources.outside import client
from searchui.sources.outside.columns import read_records
from searchui.sources.outside.failures import reading_reply
from searchui.sources.outside.kinds import KINDS, can_answer, walk

STAGE = "Fetching the results"


def prepare(
    outside: Collection, query: str, into: str, limit: int | None = None
) -> tuple[Collection, dict[str, Any]]:
    """Return the collection `into` and its job's options. If new, it has the same readers."""
    if not outside.is_outside:
        raise UserError(f"{outside.name} holds its documents already.")
    connection, query = outside.connection, query.strip()
    most = KINDS[connection.kind].most_kept
    if not can_answer(connection, query) or "\0" in query:
        raise UserError("Give a query whose results are to be kept.")
    if limit is not None and not 1 <= limit <= most:
        raise UserError(f"From 1 to {most:,} results of {connection} can be kept.")
    target = Collection.objects.filter(name=into).first() if into.isprintable() else None
    if target and target.is_outside:
        raise UserError(f"{into} stores no documents. Choose another name.")
    if target is None:
        copied = "language", "access", "stop_words", "banned_labels", "synonyms", "shown_fields"
        settings = {name: getattr(outside, name) for name in copied}
        target = collections.create(into, **settings, groups=outside.groups.all())
    # "files" is what the lists of jobs show.
    shown = [f"{query or 'everything'} from {outside.name}"]
    return target, {"from": outside.uid.hex, "query": query, "limit": limit or most, "files": shown}


def enqueue(outside: Collection, query: str, into: str, limit: int | None = None) -> Job:
    with transaction.atomic():
        target, options = prepare(outside, query, into, limit)
        return queue.enqueue(target, Job.Kind.KEEP, **options)


@queue.handler(Job.Kind.KEEP)
def run(job: Job, progress: Progress) -> None:
    collection = Collection.objects.get(pk=job.collection_id)
    try:
        if not job.stored:
            # Searches need an index meanwhile, if only an empty one.
            indexing.sync(collection, progress if collection.size else no_progress)
            _store(job, collection, progress)
        stages.follow(job, progress)
    finally:
        if not Collection.objects.filter(pk=collection.pk).exists():
            stages.discard(collection)


def _store(job: Job, collection: Collection, progress: Progress) -> None:
    connection = Connection.objects.filter(collection__uid=job.options["from"]).first()
    if connection is None:
        raise UserError("The collection that these results came from has been deleted.")
    report, failures = Report(), list[UserError]()

    def until_failure() -> Iterator[Record | Skipped]:
        try:
            yield from _matches(connection, job.options["query"], job.options["limit"], progress)
        except UserError as error:
            failures.append(error)

    job.notes.all().delete()
    storing.store(collection, until_failure(), lambda *_: save_report(job, report), report=report)
    # Not as an outage, which the queue would retry for ever.
    if failures:
        stays = " What was stored stays, and keeping them again adds the rest."
        raise UserError(f"{failures[0]}{stays if report.loaded else ''}")
    if not report.loaded:
        raise UserError(f"{connection} has no results for this query.")
    Job.objects.filter(pk=job.pk).update(stored=True)


def _matches(
    connection: Connection, query: str, limit: int, progress: Progress
) -> Iterator[Record | Skipped]:
    """Every query of one outside collection has the same source, so a result is stored once."""
    source, done, total = connection.collection.name, 0, 0
    progress(STAGE, 0, 0)
    with KINDS[connection.kind](connection, client.JOB, whole=True) as service:
        for page in walk(service, query, limit):
            with reading_reply(connection):
                items = list(read_records(connection, page.rows, source))
            yield from items
            done, total = done + len(items), page.total or 0
            progress(STAGE, done, min(total, limit))
            service.client.renew()
    if done < total:
        reason = f"These are {done:,} of {total:,} matches. Narrower queries can add the others."
        yield Skipped(source, "", reason, warning=True)
