"""Remove what deleted text leaves behind in the cache and in SQLite's files."""

import logging
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.db import connection

logger = logging.getLogger(__name__)

# SQLite zeroes deleted rows, but one in a thousand has a stray copy that only VACUUM removes.
# That holds up writers while it copies the file, so a larger file waits, for less than a day.
VACUUM_AT_ONCE_BYTES = 100_000_000
VACUUM_AFTER_SECONDS = 22 * 3600
# Waiting for a reader holds up every writer, and the reader may be a backup.
WAIT_SECONDS = 3


def request() -> None:
    """Leave a note that outlives this process. Its age is that of the oldest request."""
    with suppress(FileExistsError):
        _note().touch(exist_ok=False)


def scrub(cache_folder: str) -> None:
    """Do what can be done now, and leave the rest to `finish`."""
    request()
    cache.clear()
    shutil.rmtree(settings.DATA_DIR / "cache" / cache_folder, ignore_errors=True)
    finish()


def finish() -> None:
    """Scrub the database's files if that was requested. The worker calls this every hour."""
    if connection.in_atomic_block:
        return
    with suppress(FileNotFoundError):
        age = time.time() - _note().stat().st_mtime
        if connection.vendor != "sqlite" or _rewrite(age):
            _note().unlink()


def _rewrite(age: float) -> bool:
    """Return whether the database's files are clean now."""
    path = Path(connection.settings_dict["NAME"])
    size = path.stat().st_size
    is_due = size <= VACUUM_AT_ONCE_BYTES or age >= VACUUM_AFTER_SECONDS
    try:
        with closing(sqlite3.connect(path, WAIT_SECONDS, isolation_level=None)) as database:
            if is_due and shutil.disk_usage(path).free < 2 * size:
                logger.warning("The disk lacks the room to rewrite the database after a deletion.")
                is_due = False
            if is_due:
                database.execute("VACUUM")
            is_busy, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.OperationalError as error:
        logger.info("The database will be rewritten later: %s", error)
        return False
    return is_due and not is_busy


def _note() -> Path:
    return settings.DATA_DIR / "scrub-due"
