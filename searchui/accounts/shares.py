"""Keep costly requests to a bounded share of a machine, in all and for each caller.

Only a few are admitted, and the rest are refused at once, so threads are always left for searches.
The admitted ones take turns on half of the cores. Places and turns are file locks, which hold
across processes and end with them.
"""

import os
import sys
import threading
import time
import weakref
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Self

from django.conf import settings
from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from filelock import FileLock, Timeout

from searchui.accounts.throttle import TooManyRequests, caller_of
from searchui.errors import Unavailable

COSTLY_CHARACTERS = 2_000_000  # some 10,000 snippets, or a tenth of the largest document
PLACES_A_CALLER = 2
TURNS = max((os.cpu_count() or 1) // 2, 1)
RETRY_SECONDS = 5
LONGEST_WAIT_SECONDS = 60
POLL_SECONDS = 0.02
# A search lets go of the GIL at each row and array, over and over. Beside a costly request it
# would wait Python's usual 5 ms to get it back, each time.
SWITCH_SECONDS, _USUAL_SWITCH_SECONDS = 0.0001, sys.getswitchinterval()

_places = threading.Semaphore(settings.COSTLY_REQUESTS_A_PROCESS)
_working: set[int] = set()  # the threads that have a turn
_current: ContextVar["Share | None"] = ContextVar("share", default=None)


class Busy(Unavailable):
    headers = {"Retry-After": str(RETRY_SECONDS)}

    def __init__(self) -> None:
        super().__init__("The server is busy with other large requests. Try again in a moment.")


def reserve() -> None:
    """Call this before work that may take a second or more, at any depth of a request.

    It waits for a turn, or raises a 429 or 503. Outside a request it does nothing.
    """
    if (share := _current.get()) and not share.is_admitted:
        share.admit()
        share.turn.enter_context(_turn())


def reserve_for(characters: int) -> None:
    """Reserve if this much text is to be read or sent."""
    if characters > COSTLY_CHARACTERS:
        reserve()


class Share:
    """What one request holds. `reserve` applies to it while it is entered."""

    def __init__(self, request: HttpRequest) -> None:
        self._request, self.is_admitted = request, False
        self._place, self.turn = ExitStack(), ExitStack()

    def __enter__(self) -> Self:
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)
        self.turn.close()
        self._place.close()

    def admit(self) -> None:
        with ExitStack() as place:
            # Callers share 4,096 names, which bounds the number of files.
            caller = caller_of(self._request)[:3]
            if caller and not _lock_one(f"caller-{caller}", PLACES_A_CALLER, place):
                reason = f"The limit is {PLACES_A_CALLER} large requests at a time."
                raise TooManyRequests(reason, RETRY_SECONDS)
            if not _places.acquire(blocking=False):
                raise Busy
            place.callback(_places.release)
            self._place, self.is_admitted = place.pop_all(), True

    def extend_to(self, response: HttpResponseBase) -> None:
        """Keep the place until a streamed response has been sent."""
        if self.is_admitted and isinstance(response, StreamingHttpResponse):
            chunks: Iterable[bytes] = response.streaming_content  # type: ignore[assignment]
            response.streaming_content = _InTurns(iter(chunks), self._place.pop_all())


class _InTurns:
    """Takes a turn for each chunk, so that a slow download holds up nobody."""

    def __init__(self, chunks: Iterator[bytes], place: ExitStack) -> None:
        self._chunks = chunks
        self.close = weakref.finalize(self, place.close)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> bytes:
        with _turn(patient=True):
            return next(self._chunks)


@contextmanager
def _turn(patient: bool = False) -> Iterator[None]:
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    with ExitStack() as held:
        while not _lock_one("turn", TURNS, held):
            if not patient and time.monotonic() > deadline:
                raise Busy
            time.sleep(POLL_SECONDS)
        _working.add(threading.get_ident())
        sys.setswitchinterval(SWITCH_SECONDS)
        try:
            yield
        finally:
            _working.discard(threading.get_ident())
            sys.setswitchinterval(SWITCH_SECONDS if _working else _USUAL_SWITCH_SECONDS)


def _lock_one(name: str, count: int, held: ExitStack) -> bool:
    for number in range(count):
        path = settings.DATA_DIR / "limits" / f"{name}-{number}.lock"
        try:
            held.enter_context(FileLock(path, blocking=False, thread_local=False))
        except Timeout:
            continue
        except OSError:  # a full disk must not stop exports
            pass
        return True
    return False
