"""Hold each caller to settings.RATE_LIMIT requests a minute, in all of a machine's processes.

The counts have a small SQLite file of their own. In the site's database they would turn every
search into a write, which waits for a running load.
"""

import math
import random
import sqlite3
import threading
import time
from functools import wraps
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.crypto import salted_hmac

from searchui.accounts import access
from searchui.errors import UserError

MICROSECONDS = 1_000_000
MINUTE = 60 * MICROSECONDS
REQUESTS_BETWEEN_SWEEPS = 1000

_SCHEMA = """
    PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;
    CREATE TABLE IF NOT EXISTS bucket (caller TEXT PRIMARY KEY, full_at INTEGER) WITHOUT ROWID
"""
# A time more than a minute ahead means that the clock was set back.
_TAKE = """
    INSERT INTO bucket VALUES (:caller, :now + :step) ON CONFLICT (caller) DO UPDATE
    SET full_at = CASE WHEN full_at BETWEEN :now AND :latest THEN full_at ELSE :now END + :step
    WHERE full_at + :step <= :latest OR full_at > :latest + :step
"""


class TooManyRequests(UserError):  # noqa: N818
    status = 429

    def __init__(self, reason: str, wait: float) -> None:
        seconds = math.ceil(wait)
        super().__init__(f"{reason} Try again in {seconds} s.")
        self.headers = {"Retry-After": str(seconds)}


class Buckets:
    """Token buckets that hold a minute's requests and refill evenly.

    Each is kept as the time when it will be full again: the generic cell rate algorithm.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._local = path, threading.local()

    def take(self, caller: str, per_minute: int, now: float) -> float:
        """Count a request and return 0, or return the seconds until one would be allowed."""
        try:
            return self._take(caller, MINUTE // per_minute, int(now * MICROSECONDS)) / MICROSECONDS
        except (sqlite3.OperationalError, OSError):  # a full disk must not stop searches
            pass
        except sqlite3.DatabaseError:  # the file is damaged
            for path in self._path.parent.glob(f"{self._path.name}*"):
                path.unlink(missing_ok=True)
        vars(self._local).clear()
        return 0

    def _take(self, caller: str, step: int, now: int) -> int:
        if not hasattr(self._local, "database"):
            self._path.parent.mkdir(exist_ok=True)
            self._local.database = sqlite3.connect(self._path, timeout=1, isolation_level=None)
            self._local.database.executescript(_SCHEMA)
        execute = self._local.database.execute
        if not random.randrange(REQUESTS_BETWEEN_SWEEPS):
            execute("DELETE FROM bucket WHERE full_at < ?", [now])
        latest = now + MINUTE
        if execute(_TAKE, {"caller": caller, "now": now, "step": step, "latest": latest}).rowcount:
            return 0
        [[full_at]] = execute("SELECT max(full_at) FROM bucket WHERE caller = ?", [caller])
        return max((full_at or 0) + step - latest, 1)


buckets = Buckets(settings.DATA_DIR / "limits" / "rates.sqlite3")


def count(request: HttpRequest, user: Any) -> None:
    """Count the request, once, against its user, or a stranger's against their address."""
    if settings.RATE_LIMIT and not caller_of(request):
        caller = f"user {user.pk}" if user.is_authenticated else access.client_network(request)
        # So that the disk holds no list of readers' addresses.
        vars(request)["caller"] = salted_hmac("caller", caller).hexdigest()[:16]
        if wait := buckets.take(caller_of(request), settings.RATE_LIMIT, time.time()):
            raise TooManyRequests(f"The limit is {settings.RATE_LIMIT:,} requests a minute.", wait)


def caller_of(request: HttpRequest) -> str:
    """Return the hexadecimal name that the request was counted under, if it was."""
    return vars(request).get("caller", "")


def throttled(view: access.View) -> access.View:
    """Count the requests of a view that is exempt from CSRF, which the middleware leaves out."""

    @wraps(view)
    def counted(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        count(request, request.user)
        return view(request, *args, **kwargs)

    return counted
