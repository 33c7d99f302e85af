"""A megabyte held back in the data folder, so that the site can still start on a full disk.

SQLite needs a little room even to read.
"""

import os
import shutil
from contextlib import suppress

from django.conf import settings

SIZE = 1 << 20


def adjust_reserve() -> None:
    """Give the reserve up when the disk is full, and take it again when there is room."""
    path, free = settings.DATA_DIR / "reserve", shutil.disk_usage(settings.DATA_DIR).free
    with suppress(OSError):
        if free < SIZE:
            path.unlink()
        elif free > 4 * SIZE and not path.exists():
            path.write_bytes(os.urandom(SIZE))  # zeros would take no room on a compressing disk
