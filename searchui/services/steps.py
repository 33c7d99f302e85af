"""What each kind of job does."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from django.db import transaction

from searchui import ingest
from searchui.errors import UserError
from searchui.ingest import Columns, Record, Skipped
from searchui.models import Collection
from searchui.models.jobs import Job, Note
from searchui.progress import Progress
from searchui.services import indexing, loading, terms, words

READING = "Reading the documents"


def run(job: Job, progress: Progress) -> None:
    """Every job leaves the index up to date, since the later steps may take long or fail."""
    collection = Collection.objects.get(pk=job.collection_id)
    try:
        if job.kind == Job.Kind.DEMO:
            _store(job, collection, _demo_records(progress))
        elif job.kind == Job.Kind.LOAD:
            _store(job, collection, _file_records(job, progress))

        update_index = indexing.rebuild if job.options.get("rebuild") else indexing.sync
        update_index(collection, progress)
        words.refresh(collection, progress)

        if job.kind in (Job.Kind.LOAD, Job.Kind.DEMO, Job.Kind.TERMS) and job.options.get(
            "terms", True
        ):
            terms.build_tree(collection, progress)
    finally:
        if not Collection.objects.filter(pk=collection.pk).exists():
            indexing.drop(collection)


def _store(job: Job, collection: Collection, records: Iterable[Record | Skipped]) -> None:
    report = loading.Report()

    def save_report(*_: object) -> None:
        """Move the notes to the database as they come: there may be one for every row."""
        for note in report.notes:
            note.job = job
        with transaction.atomic():
            Note.objects.bulk_create(report.notes)
            Job.objects.filter(pk=job.pk).update(report=report.counts())
        report.notes.clear()

    job.notes.all().delete()
    loading.store(collection, records, save_report, report=report)
    if not report.loaded:
        reason = job.notes.first() or "There are no documents in what was given."
        raise UserError(f"Nothing could be loaded. {reason}")


def _demo_records(progress: Progress) -> Iterable[Record]:
    from searchui.services import demo

    progress(READING, 0, 0)
    return demo.records()


def _file_records(job: Job, progress: Progress) -> Iterator[Record | Skipped]:
    paths = [Path(path) for path in job.options.get("paths", ())]
    on_bytes = _meter(progress, sum(map(ingest.size_of, paths)))
    columns = Columns.from_dict(job.options.get("columns", {}))
    for path in paths:
        yield from ingest.read(path, columns, on_bytes=on_bytes)


def _meter(progress: Progress, total: int) -> Callable[[int], None]:
    done = 0

    def on_bytes(count: int) -> None:
        nonlocal done
        done += count
        progress(READING, done, total)

    on_bytes(0)
    return on_bytes
