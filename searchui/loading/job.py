"""The job that loads files or the demo."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from searchui import ingest
from searchui.derived import indexing, stages
from searchui.errors import UserError
from searchui.ingest import Listing
from searchui.jobs import queue
from searchui.jobs.progress import Progress, no_progress
from searchui.loading import demo, remembering, standstill, storing, uploads
from searchui.loading.files import FileLoad
from searchui.loading.options import LoadOptions
from searchui.loading.report import Report
from searchui.loading.writing import DocumentWriter
from searchui.models import Collection
from searchui.models.jobs import Job, Note, Upload
from searchui.topics.stage import sketch


@queue.handler(Job.Kind.LOAD, Job.Kind.DEMO)
def run(job: Job, progress: Progress) -> None:
    collection = Collection.objects.get(pk=job.collection_id)
    try:
        if not job.stored:
            # Searches need an index meanwhile, if only an empty one.
            indexing.sync(collection, progress if collection.size else no_progress)
            with _older_objects_frozen():
                _Load(job, collection, progress).run()
        uploads.sweep()
        stages.follow(job, progress)
        if job.kind == Job.Kind.DEMO:
            sketch(collection, progress)
    finally:
        if not Collection.objects.filter(pk=collection.pk).exists():
            stages.discard(collection)


def save_report(job: Job, report: Report) -> None:
    """Move the notes to the database as they come: there may be one for every row."""
    for note in report.notes:
        note.job = job
    with transaction.atomic():
        Note.objects.bulk_create(report.notes)
        Job.objects.filter(pk=job.pk).update(report=report.counts())
    report.notes.clear()


@contextmanager
def _older_objects_frozen() -> Iterator[None]:
    """Each batch sets off a full garbage collection, which need not walk every module."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


class _Load:
    """Stores the demo, a command's paths or the job's uploads, and writes the job's report."""

    def __init__(self, job: Job, collection: Collection, progress: Progress) -> None:
        self._job, self._collection, self._progress = job, collection, progress
        self._report = Report()
        self._bytes_read = self._bytes = 0

    def run(self) -> None:
        job, options = self._job, self._job.options
        self._advance(0)
        listings, how = (
            remembering.list_paths(self._collection, options),
            LoadOptions.of_job(options),
        )
        waiting = list(job.uploads.all())
        self._bytes = sum(each.size for each in listings) + sum(each.size for each in waiting)
        job.notes.all().delete()

        if job.kind == Job.Kind.DEMO:
            storing.store(self._collection, demo.records(), self._save_report, report=self._report)
        if listings and self._load(listings, how):
            standstill.record(job, self._collection, listings)
        loaded = []
        for upload in waiting:
            before = self._report.loaded
            with uploads.local_copy(upload) as path:
                own = LoadOptions(sync=upload.replaces, uploaded=uploads.corrections_of(upload))
                self._load([ingest.list_files(path, upload.name)], own)
            if self._report.loaded > before:  # the others stay, to be corrected
                loaded.append(upload.pk)

        if not self._report.loaded:
            reason = job.notes.first() or "There are no documents in what was given."
            removal = ", and nothing was removed" if how.sync else ""
            raise UserError(f"Nothing could be loaded{removal}. {reason}")
        with transaction.atomic():
            Job.objects.filter(pk=job.pk).update(stored=True)
            job.uploads.filter(pk__in=loaded).update(job=None, state=Upload.State.SPENT)

    def _load(self, listings: list[Listing], options: LoadOptions) -> bool:
        writer = DocumentWriter(self._collection, self._report)
        return FileLoad(writer, listings, options, self._advance, self._save_report).run()

    def _advance(self, size: int) -> None:
        self._bytes_read += size
        self._progress("Reading the documents", self._bytes_read, self._bytes)

    def _save_report(self, *_: object) -> None:
        save_report(self._job, self._report)
        self._advance(0)
