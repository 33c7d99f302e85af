"""How a process shows that it is still running a job, and how others tell that it has died.

It holds a file lock, which ends with the process, so its own machine knows at once. Other machines
go by the heartbeat that it writes, with its progress, to the job's row.
"""

import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Self

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Now
from filelock import FileLock, Timeout

from searchui.jobs.progress import Progress
from searchui.models.jobs import Job

BEAT_SECONDS = 1
SILENCE = timedelta(seconds=30)


class Cancelled(BaseException):
    """Unwinds a job that was cancelled or taken over. No `except Exception` should stop it."""


class Pace:
    """Tells the time left in a stage from its speed so far."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._start = ("", 0, 0.0)

    def seconds_left(self, stage: str, done: int, total: int) -> int | None:
        now = self._clock()
        if stage != self._start[0] or done <= self._start[1]:
            self._start = (stage, done, now)
        _, first, since = self._start
        if now - since < 1 or done >= total:
            return None
        return round((now - since) * (total - done) / (done - first))


class Lease:
    """Enter it, claim a job under its `token`, then `keep` the job."""

    def __init__(self, watcher: Progress) -> None:
        self.token = uuid.uuid4().hex
        self._lock = FileLock(_lock_file(self.token))
        self._watcher, self._pace = watcher, Pace()
        self._state: dict[str, str | int | None] = {}
        self._ended, self._cancelled = threading.Event(), threading.Event()

    def __enter__(self) -> Self:
        self._lock.acquire()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._lock.release()
        # If the job's end could not be recorded, a free lock file says that it is abandoned.
        with suppress(DatabaseError, OSError):
            _lock_file(self.token).touch()
            if not self.job.exists():
                forget(self.token)

    @property
    def job(self) -> QuerySet[Job]:
        """The job's row, for as long as it is ours."""
        return Job.objects.filter(state=Job.State.RUNNING, lease=self.token)

    def keep(self) -> None:
        if not connection.in_atomic_block:  # or no other connection could see the job
            threading.Thread(target=self._beat, name="heartbeat", daemon=True).start()

    def progress(self, stage: str, done: int, total: int) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        left = self._pace.seconds_left(stage, done, total)
        self._state = {"stage": stage, "done": done, "total": total, "seconds_left": left}
        self._watcher(stage, done, total)

    def _beat(self) -> None:
        while not self._ended.wait(BEAT_SECONDS):
            try:
                # Reading first lets a cancel through while the job holds SQLite's write lock.
                if not self.job.filter(cancelling=False).exists():
                    self._cancelled.set()
                self.job.update(heartbeat=Now(), **self._state)
            except DatabaseError:
                connection.close()
        connection.close()


def is_abandoned(job: Job) -> bool:
    """Say whether the process that claimed a running job is gone."""
    path = _lock_file(job.lease)
    if not path.exists():
        return Job.objects.filter(pk=job.pk, heartbeat__lt=Now() - SILENCE).exists()
    with suppress(Timeout), FileLock(path, blocking=False):
        return True
    return False


def forget(token: str) -> None:
    """Delete the file of a lease that no job has any more."""
    _lock_file(token).unlink(missing_ok=True)


def _lock_file(token: str) -> Path:
    return settings.DATA_DIR / "jobs" / f"{token}.lock"
