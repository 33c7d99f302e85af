"""What a stage is, and the two things that one may ask for: to give way, and to be healed."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass

from django.db import DatabaseError

from searchui.jobs import queue
from searchui.jobs.progress import Progress
from searchui.models import Collection
from searchui.models.jobs import Job

logger = logging.getLogger(__name__)

_pause: ContextVar[Callable[[], None]] = ContextVar("pause", default=lambda: None)


@dataclass(frozen=True)
class Stage:
    """Something that is made from a collection's documents, and can be made again."""

    # A job with the option `NAME=False` leaves the stage out.
    name: str
    # Quick. False after any change of the documents, or of what else the stage is made from.
    is_current: Callable[[Collection], bool]
    # Safe to repeat and to interrupt. What it leaves has no word of a deleted or replaced text.
    update: Callable[[Collection, Progress], None]
    # Deletes what was made, but not what staff decided. The collection's row may be gone already.
    discard: Callable[[Collection], None]
    # Removes whatever may quote deleted text when `update` is left out, fails or is cancelled.
    # None stands for `discard`.
    forget: Callable[[Collection], None] | None = None
    # Searches need it, so every job runs it, and it never gives way.
    urgent: bool = False


def give_way() -> None:
    """Let waiting jobs go first. A long `update` calls this wherever stopping loses no work.

    If any job is waiting it does not return, and `update` is called again after them.
    """
    _pause.get()()


@contextmanager
def giving_way(pause: Callable[[], None]) -> Iterator[None]:
    """Have `give_way` call `pause`. Anywhere else it does nothing."""
    token = _pause.set(pause)
    try:
        yield
    finally:
        _pause.reset(token)


@contextmanager
def healing(collection: Collection, discard: Callable[[Collection], object]) -> Iterator[None]:
    """Decode a stage's data in this block. If that fails, go on after it, and make the data again.

    Do nothing else in the block: damaged bytes can raise anything, so anything counts as damage.
    """
    try:
        yield
    except (*queue.OUTAGES, MemoryError):
        raise
    except Exception as error:
        logger.warning("%s has damaged data, which will be made again: %r", collection.name, error)
        with suppress(DatabaseError, OSError):  # a full disk must not stop a search
            discard(collection)
            queue.enqueue(collection, Job.Kind.UPDATE)
