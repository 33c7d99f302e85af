import logging
import os
import signal
import threading
import time
from contextlib import suppress
from typing import Any

from django.db import connection

from searchui.derived import stages
from searchui.errors import UserError
from searchui.jobs import queue
from searchui.management import base
from searchui.management.terminal import STOP_SIGNALS
from searchui.models import Collection

logger = logging.getLogger(__name__)

OUTAGE_SECONDS = 2
STOP_SECONDS = 5


class Command(base.Command):
    needs_database = False  # it waits for one that is down

    def handle(self, **options: Any) -> None:
        self.stopping = False
        for number in STOP_SIGNALS:
            signal.signal(number, self.stop)
        with suppress(KeyboardInterrupt):
            self.work()

    def stop(self, *_: object) -> None:
        """Stop at the job's next step. If that is long in coming, the job survives an exit too."""
        self.stopping = True
        deadline = threading.Timer(STOP_SECONDS, os._exit, [0])
        deadline.daemon = True
        deadline.start()

    def on_step(self, *_: object) -> None:
        if self.stopping:
            raise KeyboardInterrupt  # which puts the job back in the queue

    def work(self) -> None:
        ready, last_problem = False, ""
        while not self.stopping:
            try:
                if not ready:
                    base.prepare_database()
                    queue_repairs()
                    ready, last_problem = True, ""
                if not queue.run_next(self.on_step):
                    time.sleep(queue.POLL_SECONDS)
            except (*queue.OUTAGES, OSError, UserError) as error:
                if (problem := queue.describe(error)) != last_problem:
                    logger.warning("The worker is waiting. %s", problem)
                ready, last_problem = False, problem
                connection.close()
                time.sleep(OUTAGE_SECONDS)


def queue_repairs() -> None:
    """Catch up on whatever a crash, a lost folder or an upgrade left behind the database."""
    for collection in Collection.objects.filter(version__gt=0):
        stages.catch_up(collection)
