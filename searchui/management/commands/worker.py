import logging
import math
import os
import signal
import sys
import threading
import time
from argparse import SUPPRESS, ArgumentParser
from collections import Counter
from contextlib import suppress
from typing import Any

from django.core.cache import cache
from django.db import connection
from django.db.models import F

from searchui.derived import stages
from searchui.errors import UserError
from searchui.jobs import queue
from searchui.loading import following
from searchui.management import base
from searchui.management.terminal import STOP_SIGNALS
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.operations import scrubbing
from searchui.operations.server import RETIRED

logger = logging.getLogger(__name__)

OUTAGE_SECONDS = 2
STOP_SECONDS = 5
RETIRE_AFTER_SECONDS = 3
LOOK_SECONDS = 10
TIDY_SECONDS = 3600


class Command(base.Command):
    needs_database = False  # it waits for one that is down

    def add_arguments(self, parser: ArgumentParser) -> None:
        # For `serve`, which replaces a worker that has done some jobs and is idle.
        parser.add_argument("--retire", action="store_true", help=SUPPRESS)
        parser.add_argument("--no-repairs", dest="repair", action="store_false", help=SUPPRESS)

    def handle(self, **options: Any) -> None:
        self.stopping = False
        for number in STOP_SIGNALS:
            signal.signal(number, self.stop)
        with suppress(KeyboardInterrupt):
            self.work(options["retire"], options["repair"])

    def stop(self, *_: object) -> None:
        """Stop at the job's next step. If that is long in coming, the job survives an exit too."""
        self.stopping = True
        deadline = threading.Timer(STOP_SECONDS, os._exit, [0])
        deadline.daemon = True
        deadline.start()

    def on_step(self, *_: object) -> None:
        if self.stopping:
            raise KeyboardInterrupt  # which puts the job back in the queue

    def work(self, retire: bool, repair: bool) -> None:
        ready, last_problem, housekeeper = False, "", Housekeeper()
        retire_at = math.inf
        folders = following.Watch()
        while not self.stopping:
            try:
                if not ready:
                    base.prepare_database()
                    if repair or last_problem:
                        queue_repairs()
                    ready, last_problem = True, ""
                housekeeper.do_what_is_due(time.monotonic())
                folders.look()
                if queue.run_next(self.on_step):
                    retire_at = time.monotonic() + RETIRE_AFTER_SECONDS
                elif retire and time.monotonic() > retire_at:
                    sys.exit(RETIRED)
                else:
                    time.sleep(queue.POLL_SECONDS)
            except (*queue.OUTAGES, OSError, UserError) as error:
                if (problem := queue.describe(error)) != last_problem:
                    logger.warning("The worker is waiting. %s", problem)
                ready, last_problem = False, problem
                connection.close()
                time.sleep(OUTAGE_SECONDS)


class Housekeeper:
    """Finishes, between jobs, the purges that were put off or whose process was killed."""

    def __init__(self) -> None:
        self._next_look = self._next_tidying = 0.0
        self._looks: Counter[tuple[int, int]] = Counter()

    def do_what_is_due(self, now: float) -> None:
        if now >= self._next_look:
            self._next_look = now + LOOK_SECONDS
            self._look_for_erasures()
        if now >= self._next_tidying:
            self._next_tidying = now + TIDY_SECONDS
            if drop_expired := getattr(cache, "drop_expired", None):
                drop_expired()
            scrubbing.finish()

    def _look_for_erasures(self) -> None:
        """Act at the second look only: a deletion that is still going on queues its own job."""
        earlier, self._looks = self._looks, Counter()
        unpurged = Collection.objects.filter(erased__gt=F("purged"))
        for collection in unpurged.exclude(jobs__state__in=Job.ACTIVE):
            erasure = collection.pk, collection.erased
            self._looks[erasure] = earlier[erasure] + 1
            if self._looks[erasure] == 2:
                stages.catch_up(collection)


def queue_repairs() -> None:
    """Catch up on whatever a crash, a lost folder or an upgrade left behind the database."""
    for collection in Collection.objects.filter(version__gt=0):
        stages.catch_up(collection)
