"""Locks that hold across all of a site's processes, and end when their holder dies."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections
from filelock import FileLock

_POLL_SECONDS = 0.05


def exclusive(name: str) -> AbstractContextManager[object]:
    """Wait until no other thread or process holds the lock of this name."""
    if connection.vendor == "sqlite":  # then they are all on this machine
        return FileLock(settings.DATA_DIR / f"{name}.lock")
    return _advisory_lock(name)


@contextmanager
def _advisory_lock(name: str) -> Iterator[None]:
    number = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)
    # A connection of its own frees the lock by closing, whatever became of the holder's work.
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own:
        cursor = own.cursor()
        while not cursor.execute("SELECT pg_try_advisory_lock(%s)", [number]).fetchone()[0]:
            time.sleep(_POLL_SECONDS)
        yield
