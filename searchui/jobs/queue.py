"""The job queue. A job runs in one process, and a collection has one running job at a time.

Every job can be repeated from its start, and finds done whatever an earlier attempt finished.
"""

import errno
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from searchui.errors import Unavailable, UserError
from searchui.jobs.lease import Cancelled, Lease, forget, is_abandoned
from searchui.jobs.progress import Progress, no_progress
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.operations.outages import DATABASE_ERRORS, outlast

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.3
RETRY_AFTER = timedelta(seconds=2), timedelta(seconds=30)  # the least and the most
MAX_CRASHES = 30
JOBS_KEPT = 50  # finished ones, of each kind in a collection
OUTAGES = (*DATABASE_ERRORS, Unavailable)

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_IDLE = {"lease": "", "stage": "", "done": 0, "total": 0, "seconds_left": None}
# Every search page asks, and the ORM takes longer to build this than the database to answer.
_ACTIVE = (
    f"SELECT * FROM {Job._meta.db_table} WHERE collection_id = %s AND state IN (%s, %s) "
    "ORDER BY state DESC, id LIMIT 1"
)

Handler = Callable[[Job, Progress], None]
_handlers: dict[str, Handler] = {}


class GaveWay(BaseException):
    """A handler raises this to put its job behind those that are waiting."""


def handler(*kinds: str) -> Callable[[Handler], Handler]:
    """Register the function that does these kinds of job. JOB_MODULES must name its module."""

    def register(function: Handler) -> Handler:
        _handlers.update(dict.fromkeys(kinds, function))
        return function

    return register


def enqueue(collection: Collection, kind: str, **options: Any) -> Job:
    """Queue a job for a worker, unless the same one is waiting already."""
    with transaction.atomic():
        list(Collection.objects.select_for_update(no_key=True).filter(pk=collection.pk).only("pk"))
        # A job that has begun may have missed the change that calls for this one.
        states = Job.ACTIVE if kind == Job.Kind.DEMO else [Job.State.QUEUED]
        same = collection.jobs.filter(kind=Job.Kind(kind), state__in=states, options=options)
        same.filter(gave_way=True).update(gave_way=False)
        return same.first() or collection.jobs.create(kind=kind, options=options)


def active_job(collection: Collection) -> Job | None:
    """Return the collection's running job, or else the next in its queue."""
    return next(iter(Job.objects.raw(_ACTIVE, [collection.pk, *Job.ACTIVE])), None)


def cancel(job: Job) -> None:
    """Drop a waiting job, or ask a running one to stop. What it has stored stays."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished=Now())
    row.filter(state=Job.State.RUNNING).update(cancelling=True)
    job.uploads.filter(job__state=Job.State.CANCELLED).update(job=None)
    if job.kind != Job.Kind.INDEX and row.filter(collection__erased__gt=F("collection__purged")):
        enqueue(job.collection, Job.Kind.INDEX)  # deleted text must go all the same


def run_now(
    collection: Collection, kind: str, progress: Progress = no_progress, **options: Any
) -> Job:
    """Run a job in this process once the collection is free. Raises what the job raises."""
    with Lease(progress) as lease:
        job = Job(collection=collection, kind=Job.Kind(kind), options=options, foreground=True)
        while not _claim(job, lease):
            if not recover_abandoned():
                progress("Waiting for another job to end", 0, 0)
                time.sleep(POLL_SECONDS)
        try:
            _run(job, lease)
        except Cancelled:
            raise UserError("The job was cancelled.") from None
    job.refresh_from_db()
    collection.refresh_from_db()
    return job


def run_next(progress: Progress = no_progress) -> bool:
    """Run the oldest job that can start, and say whether there was one."""
    recover_abandoned()
    job = _startable(Job.objects.all()).order_by("gave_way", "pk").first()
    if job is None:
        return False
    with Lease(progress) as lease:
        if _claim(job, lease):
            try:
                _run(job, lease)
            except GaveWay:
                pass
            except Cancelled:
                logger.info("%s: cancelled.", job)
            except Exception as error:
                foreseen = isinstance(error, (UserError, OSError, *OUTAGES))
                logger.warning("%s: %s", job, describe(error), exc_info=not foreseen)
    return True


def waiting_behind(job: Job) -> QuerySet[Job]:
    """Return the jobs that would go first if this one gave way."""
    return _startable(Job.objects.exclude(pk=job.pk)).filter(gave_way=False)


def recover_abandoned() -> bool:
    """Take back the jobs of processes that died, and say whether there were any."""
    abandoned = list(filter(is_abandoned, Job.objects.filter(state=Job.State.RUNNING)))
    for job in abandoned:
        if job.cancelling:
            _end(job, Job.State.CANCELLED)
        elif job.foreground:
            _end(job, Job.State.FAILED, "The command was stopped. Run it again to finish.")
        elif job.crashes >= MAX_CRASHES:
            _end(job, Job.State.FAILED, "The worker kept dying. It may be short of memory.")
        else:
            _requeue(job, crashes=F("crashes") + 1)
        forget(job.lease)
    return bool(abandoned)


def describe(error: BaseException) -> str:
    """Say in plain words why a job stopped."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError):
        return f"The disk cannot be used: {error.strerror or error}."
    if isinstance(error, OUTAGES):
        return f"The database cannot be used: {error}"
    return "The job failed unexpectedly. The server's log has the details."


def _startable(jobs: QuerySet[Job]) -> QuerySet[Job]:
    busy = jobs.filter(state=Job.State.RUNNING).values("collection")
    waiting = jobs.filter(state=Job.State.QUEUED)
    # Loads keep their order, so a job that waits to retry holds back its collection's others.
    delayed = waiting.filter(not_before__gt=Now()).values("collection")
    return waiting.exclude(collection__in=busy).exclude(collection__in=delayed)


def _claim(job: Job, lease: Lease) -> bool:
    """The database's constraint on running jobs decides between rivals."""
    claim = {"state": Job.State.RUNNING, "lease": lease.token, "heartbeat": Now(), "error": ""}
    vars(job).update(claim)
    with suppress(IntegrityError), transaction.atomic():
        if job.pk:
            return bool(Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(**claim))
        job.save()
        return True
    if not Collection.objects.filter(pk=job.collection_id).exists():
        raise UserError("The collection has been deleted.")
    return False


def _run(job: Job, lease: Lease) -> None:
    for module in settings.JOB_MODULES:  # only now, since most processes run no job
        import_module(module)

    def attempt() -> None:
        job.refresh_from_db(fields=["stored"])
        _handlers[job.kind](job, lease.progress)
        _end(job, Job.State.DONE)

    lease.keep()
    try:
        if job.foreground:  # a worker's job waits out an outage in the queue instead
            outlast(attempt)
        else:
            attempt()
    except BaseException as error:
        with suppress(*OUTAGES):  # it will then be found abandoned
            _settle(job, error)
        raise


def _settle(job: Job, error: BaseException) -> None:
    """Record why a job stopped, and queue it again if the cause should pass."""
    if not connection.in_atomic_block:
        connection.close()
    disk_full = isinstance(error, OSError) and error.errno in _DISK_FULL
    interrupted = isinstance(error, KeyboardInterrupt)
    cancelling = Job.objects.filter(pk=job.pk, cancelling=True).exists()
    if cancelling or isinstance(error, Cancelled) or (interrupted and job.foreground):
        _end(job, Job.State.CANCELLED)
    elif isinstance(error, GaveWay):
        _requeue(job, gave_way=True)
    elif interrupted:
        _requeue(job)
    elif not job.foreground and (disk_full or isinstance(error, OUTAGES)):
        delay = min(max(job.duration / 4, RETRY_AFTER[0]), RETRY_AFTER[1])
        _requeue(job, error=describe(error), not_before=Now() + delay)
    else:
        _end(job, Job.State.FAILED, describe(error))


def _requeue(job: Job, **changes: Any) -> None:
    Job.objects.filter(pk=job.pk, lease=job.lease).update(
        state=Job.State.QUEUED, **_IDLE, **changes
    )


def _end(job: Job, state: str, error: str = "") -> None:
    with transaction.atomic():
        ours = Job.objects.filter(pk=job.pk, lease=job.lease)
        if not ours.update(state=state, error=error, finished=Now(), **_IDLE):
            return
        job.uploads.update(job=None)  # any that were not loaded can be tried again
        if state != Job.State.DONE and job.kind != Job.Kind.INDEX:
            enqueue(job.collection, Job.Kind.INDEX)
        ended = job.collection.jobs.filter(kind=job.kind).exclude(state__in=Job.ACTIVE)
        Job.objects.filter(pk__in=ended.order_by("-pk").values("pk")[JOBS_KEPT:]).delete()
