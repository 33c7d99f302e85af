"""The job that loads files or the demo."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from django.db import transaction

from searchui import ingest
from searchui.derived import indexing, stages
from searchui.errors import UserError
from searchui.ingest import Columns, Record, Skipped
from searchui.jobs import queue
from searchui.jobs.progress import Progress, no_progress
from searchui.loading import demo, holdings, storing, uploads
from searchui.models import Collection
from searchui.models.jobs import Job, Note, Upload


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
    finally:
        if not Collection.objects.filter(pk=collection.pk).exists():
            stages.discard(collection)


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
        self._report = storing.Report()
        self._bytes_read = self._bytes = 0

    def run(self) -> None:
        job = self._job
        paths = [Path(unquote(p, errors="surrogateescape")) for p in job.options.get("paths", ())]
        waiting = list(job.uploads.all())
        self._bytes = sum(map(ingest.size_of, paths)) + sum(upload.size for upload in waiting)
        self._advance(0)
        job.notes.all().delete()

        if job.kind == Job.Kind.DEMO:
            self._store(demo.records())
        for path in paths:
            self._read(path, job.options.get("columns", {}))
        loaded = []
        for upload in waiting:
            before = self._report.loaded
            with uploads.local_copy(upload) as path:
                self._read(path, upload.columns, upload.name)
            if self._report.loaded > before:  # the others stay, to be corrected
                loaded.append(upload.pk)

        if not self._report.loaded:
            reason = job.notes.first() or "There are no documents in what was given."
            raise UserError(f"Nothing could be loaded. {reason}")
        with transaction.atomic():
            Job.objects.filter(pk=job.pk).update(stored=True)
            job.uploads.filter(pk__in=loaded).update(job=None, state=Upload.State.SPENT)

    def _read(self, path: Path, corrections: dict, name: str | None = None) -> None:
        columns = Columns.from_dict(corrections)
        rows: Counter[str] = Counter()  # of each table

        def counted() -> Iterator[Record | Skipped]:
            for item in ingest.read(path, columns, name=name, on_bytes=self._advance):
                if item.place:
                    rows[item.source] += 1
                yield item

        added = self._report.added
        self._store(counted())
        if self._report.added > added:
            self._note_leftovers(rows)

    def _note_leftovers(self, rows: Counter[str]) -> None:
        """Rows that were edited and have no id, or another, are there twice."""
        for source, count in rows.items():
            held = holdings.largest_first(self._collection.sources.filter(name=source))
            if (extra := sum(held.values_list("size", flat=True)) - count) > 0:
                reason = (
                    f"Documents from an earlier load match none of its rows, and stay: {extra:,}. "
                    "To start afresh, delete the file under Manage → Documents and load it again."
                )
                self._report.note(Skipped(source, "", reason), reason)
        self._save_report()

    def _store(self, records: Iterable[Record | Skipped]) -> None:
        storing.store(self._collection, records, self._save_report, report=self._report)

    def _advance(self, size: int) -> None:
        self._bytes_read += size
        self._progress("Reading the documents", self._bytes_read, self._bytes)

    def _save_report(self, *_: object) -> None:
        """Move the notes to the database as they come: there may be one for every row."""
        for note in self._report.notes:
            note.job = self._job
        with transaction.atomic():
            Note.objects.bulk_create(self._report.notes)
            Job.objects.filter(pk=self._job.pk).update(report=self._report.counts())
        self._report.notes.clear()
        self._advance(0)
