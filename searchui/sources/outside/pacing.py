"""Keep to a source's rate limit, and keep a slow source from taking all of a process's threads."""

import hashlib
import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from django.conf import settings
from filelock import FileLock

from searchui.models.connections import Connection
from searchui.sources.outside.failures import SourceDown

# A second, and a margin for requests that take unequal times to arrive.
WINDOW_SECONDS = 1.1
# After a 429 all of a machine's processes rest as told, but one request may ask again this soon.
LONGEST_REST_SECONDS = 10
PLACES_A_SOURCE = settings.THREADS_A_PROCESS // 2
PLACES_IN_ALL = settings.THREADS_A_PROCESS - 2  # the others are left for stored collections
STALLED_SECONDS = 1

_vacancy = threading.Condition()
_in_flight: list[tuple[str, float]] = []  # each search's source, and when it began


@contextmanager
def place_for(connection: Connection) -> Iterator[None]:
    """Wait for a place while they are changing hands, and give up at once when they are not."""
    with _vacancy:
        while starts := _in_the_way(connection.url):
            if (patience := max(starts) + STALLED_SECONDS - time.monotonic()) <= 0:
                raise SourceDown(connection, "is still busy with other searches")
            _vacancy.wait(patience)
        _in_flight.append(entry := (connection.url, time.monotonic()))
    try:
        yield
    finally:
        with _vacancy:
            _in_flight.remove(entry)
            _vacancy.notify_all()


def wait_for_turn(connection: Connection, per_second: int, patience: float) -> None:
    """Sleep until one more request is within the limit, which a `per_second` of 0 lifts."""
    with _ledger(connection) as times:
        now = time.time()
        rest_until, *starts = times
        starts = [start for start in starts if now - WINDOW_SECONDS < start]
        turn = max(now, rest_until)
        if 0 < per_second <= len(starts):
            turn = max(turn, starts[-per_second] + WINDOW_SECONDS)
        if turn - now > patience:
            raise SourceDown(connection, "allows no more requests just now", turn - now)
        if per_second:
            times[1:] = *starts, turn
    time.sleep(turn - now)


def rest(connection: Connection, seconds: float) -> None:
    with _ledger(connection) as times:
        times[0] = time.time() + min(seconds, LONGEST_REST_SECONDS)


def _in_the_way(url: str) -> list[float]:
    own = [start for source, start in _in_flight if source == url]
    if len(own) >= PLACES_A_SOURCE:
        return own
    return [start for _, start in _in_flight] if len(_in_flight) >= PLACES_IN_ALL else []


@contextmanager
def _ledger(connection: Connection) -> Iterator[list[float]]:
    """Yield, to be changed, the time until which a host is left alone and those of its requests."""
    name = hashlib.sha256(urlsplit(connection.url).netloc.encode()).hexdigest()[:16]
    path, stored = settings.DATA_DIR / "limits" / f"source-{name}.json", [0.0]
    lock = FileLock(path.with_suffix(".lock"))
    try:
        with suppress(OSError, ValueError):  # a full disk must not stop searches
            lock.acquire()
            stored = json.loads(path.read_bytes())
        # Times that are far ahead mean that the clock was set back.
        times = list(stored) if max(stored) < time.time() + 60 else [0.0]
        yield times
        if times != stored:
            with suppress(OSError):
                path.write_text(json.dumps(times))
    finally:
        lock.release()
