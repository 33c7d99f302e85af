import logging
import signal
import threading
import time
from contextlib import suppress
from typing import Any

from django.db import connection

from searchui import tasks
from searchui.errors import UserError
from searchui.management import base
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.services import indexing, words

logger = logging.getLogger(__name__)

OUTAGE_SECONDS = 2


class Command(base.Command):
    needs_database = False  # it waits for one that is down

    def handle(self, **options: Any) -> None:
        self.stopping = threading.Event()
        with suppress(KeyboardInterrupt):
            signal.signal(signal.SIGTERM, self.stop)
            signal.signal(signal.SIGINT, self.stop)
            self.work()

    def stop(self, *_: object) -> None:
        """Unwind the running job, which goes back to the queue. A second signal lets it."""
        if not self.stopping.is_set():
            self.stopping.set()
            raise KeyboardInterrupt

    def work(self) -> None:
        ready, last_problem = False, ""
        while not self.stopping.is_set():
            try:
                if not ready:
                    base.prepare_database()
                    queue_repairs()
                    ready, last_problem = True, ""
                if not tasks.run_next():
                    time.sleep(tasks.POLL_SECONDS)
            except (*tasks.OUTAGES, OSError, UserError) as error:
                if (problem := tasks.describe(error)) != last_problem:
                    logger.warning("The worker is waiting. %s", problem)
                ready, last_problem = False, problem
                connection.close()
                time.sleep(OUTAGE_SECONDS)


def queue_repairs() -> None:
    """Catch up on whatever a crash, a lost folder or an upgrade left behind the database."""
    for collection in Collection.objects.filter(version__gt=0):
        if words.stale(collection).exists():
            tasks.enqueue(collection, Job.Kind.TERMS)
        elif not indexing.is_current(collection):
            tasks.enqueue(collection, Job.Kind.INDEX)
