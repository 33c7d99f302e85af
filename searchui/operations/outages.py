"""What to do while the database or the search engine does not answer."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic, sleep
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection

from searchui.errors import Unavailable

logger = logging.getLogger(__name__)

# A store that is up answers a trivial request within this time.
ANSWER_SECONDS = 3
REST_SECONDS = 2
COMMAND_WAIT_SECONDS = 120

DATABASE_ERRORS = (OperationalError, InterfaceError)

T = TypeVar("T")


class StoreDown(Unavailable):
    """A server that the site needs does not answer. The message tells readers nothing private."""

    headers = {"Retry-After": "5"}


def database_down(error: BaseException) -> StoreDown:
    """Log one of DATABASE_ERRORS, which may name hosts, and return what a reader is told."""
    logger.warning("The database cannot be used: %s", _first_line(error))
    return StoreDown("The database is not answering. Try again in a moment.")


class Breaker:
    """Repeats a store's last failure at once, for a short while.

    Without it every request would wait out its own time limit, and hold up those behind it.
    """

    def __init__(self, failure: type[Exception]) -> None:
        self._failure, self._arguments, self._until = failure, (), 0.0

    @contextmanager
    def guard(self) -> Iterator[None]:
        started = monotonic()
        if started < self._until:
            raise self._failure(*self._arguments)
        try:
            yield
        except self._failure as error:
            if monotonic() - started > 1:  # a prompt refusal holds nobody up
                self._arguments, self._until = error.args, monotonic() + REST_SECONDS
            raise


def outlast(work: Callable[[], T]) -> T:
    """Repeat a command's work, which must be safe to repeat, while a server restarts."""
    first_failure, last_problem = 0.0, ""
    while True:
        started = monotonic()
        try:
            return work()
        except (StoreDown, *DATABASE_ERRORS) as error:
            is_server = isinstance(error, StoreDown) or connection.vendor != "sqlite"
            if not first_failure or monotonic() - started > COMMAND_WAIT_SECONDS:
                first_failure = monotonic()
            if not is_server or monotonic() - first_failure > COMMAND_WAIT_SECONDS:
                raise
            if (problem := _first_line(error)) != last_problem:
                logger.warning("Waiting up to %d s to go on. %s", COMMAND_WAIT_SECONDS, problem)
            last_problem = problem
        connection.close()
        sleep(REST_SECONDS)


def _first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0]
