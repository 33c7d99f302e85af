"""HTTP to the one address of a connection, with limits on time, size and rate.

It follows no redirect and uses no proxy, so nothing else is ever called.
"""

import base64
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cache, partial
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

from django.utils.http import parse_http_date_safe

from searchui import __version__
from searchui.models.connections import Connection
from searchui.sources.outside import pacing
from searchui.sources.outside.failures import RETRY_SECONDS, BadReplyError, SourceDown

MAX_REPLY_BYTES = 32_000_000
FIRST_PAUSE_SECONDS = 0.25  # before a retry; each further one waits twice as long
_PASSING = (429, 500, 502, 503, 504)
_GZIP = 31  # zlib's number for that format
_LONGEST_RETRY_AFTER = 24 * 3600

T = TypeVar("T")


class Patience(NamedTuple):
    seconds: float  # for all requests since `Client.renew`, with their retries
    retries: int
    longest_pause: float


READER = Patience(seconds=12, retries=2, longest_pause=3)
JOB = Patience(seconds=40, retries=6, longest_pause=30)


class Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: float | None


class Client:
    """Keeps its socket from one request to the next. Close it."""

    def __init__(self, connection: Connection, patience: Patience, per_second: int) -> None:
        self._connection, self._patience, self._per_second = connection, patience, per_second
        self._http: HTTPConnection | None = None
        self._socket: socket.socket | None = None
        self.renew()

    def renew(self) -> None:
        self._deadline = time.monotonic() + self._patience.seconds

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def request(self, target: str, body: bytes | None, headers: Mapping[str, str]) -> Reply:
        """GET a path with its parameters, or POST a body to it. Passing faults are retried."""
        connection, retries, pause = self._connection, self._patience.retries, FIRST_PAUSE_SECONDS
        while True:
            pacing.wait_for_turn(connection, self._per_second, self._longest_pause)
            reply = self._in_time(target, body, headers)
            if reply and reply.status not in _PASSING:
                return reply
            if reply and reply.retry_after:
                pacing.rest(connection, reply.retry_after)
                pause = max(pause, reply.retry_after)
            elif reply and reply.status == 429:
                pause = max(pause, pacing.WINDOW_SECONDS)
            if not retries or pause > self._longest_pause:
                raise self._failure(reply)
            time.sleep(pause)
            retries, pause = retries - 1, 2 * pause

    def close(self) -> None:
        """A request that is still under way ends, and is not retried."""
        self._deadline = 0
        self._disconnect()

    def _disconnect(self) -> None:
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
            self._socket.close()
        self._http = self._socket = None

    @property
    def _longest_pause(self) -> float:
        return max(min(self._patience.longest_pause, self.seconds_left - 1), 0)

    def _failure(self, reply: Reply | None) -> Exception:
        if reply is None:
            return SourceDown(self._connection, "cannot be reached")
        if reply.status not in (429, 503):
            return BadReplyError(self._connection, f"failed with the status {reply.status}")
        trouble = "has had too many requests" if reply.status == 429 else "is not ready"
        return SourceDown(self._connection, trouble, reply.retry_after or RETRY_SECONDS)

    def _in_time(self, target: str, body: bytes | None, headers: Mapping[str, str]) -> Reply | None:
        """A socket's timeout bounds neither a name's lookup nor a reply that drips in."""
        connection = self._connection
        http = self._http = self._http or _open(connection.url, self._patience.seconds + 1)
        outcome = in_background(partial(self._exchange, http, target, body, headers))
        if not wait([outcome], max(self.seconds_left, 0)).done:
            self._disconnect()
            raise SourceDown(connection, f"did not answer within {self._patience.seconds:g} s")
        if outcome.exception():
            self._disconnect()
        try:
            return outcome.result()
        except ssl.SSLCertVerificationError:
            raise BadReplyError(connection, "has a certificate that is not trusted") from None
        except OSError:
            return None
        except (HTTPException, zlib.error, ValueError):
            raise BadReplyError(connection, "sent a reply that cannot be read") from None

    def _exchange(
        self, http: HTTPConnection, target: str, body: bytes | None, headers: Mapping[str, str]
    ) -> Reply:
        if not http.sock:
            http.connect()
        if http is not self._http or self.seconds_left < 0:  # the caller has given up
            http.close()
            raise TimeoutError
        self._socket = http.sock
        always = {"User-Agent": f"Termgrove/{__version__}", "Accept-Encoding": "gzip"}
        if credentials := basic_credentials(self._connection):
            always["Authorization"] = f"Basic {credentials}"
        http.request("GET" if body is None else "POST", target, body, {**always, **headers})
        with http.getresponse() as response:
            is_too_large = (response.length or 0) > MAX_REPLY_BYTES
            content = b"" if is_too_large else response.read(MAX_REPLY_BYTES + 1)
        if len(content) <= MAX_REPLY_BYTES and response.getheader("Content-Encoding") == "gzip":
            content = zlib.decompressobj(_GZIP).decompress(content, MAX_REPLY_BYTES + 1)
        if is_too_large or len(content) > MAX_REPLY_BYTES:
            limit = f"{MAX_REPLY_BYTES / 10**6:g} MB"
            raise BadReplyError(self._connection, f"sent a reply of more than {limit}")
        return Reply(response.status, content, _seconds(response.getheader("Retry-After", "")))


def in_background(work: Callable[[], T]) -> Future[T]:
    """An executor's thread would keep the process from ending while a source hangs."""
    outcome = Future[T]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


def basic_credentials(connection: Connection) -> str:
    if not (connection.user or connection.password):
        return ""
    return base64.b64encode(f"{connection.user}:{connection.password}".encode()).decode()


def _open(url: str, timeout: float) -> HTTPConnection:
    parts = urlsplit(url)
    if parts.scheme == "https":
        return HTTPSConnection(parts.netloc, timeout=timeout, context=_tls())
    return HTTPConnection(parts.netloc, timeout=timeout)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _seconds(retry_after: str) -> float | None:
    """The header has a number of seconds or a date."""
    if retry_after.isdecimal():
        return min(float(retry_after), _LONGEST_RETRY_AFTER)
    moment = parse_http_date_safe(retry_after)
    return min(max(moment - time.time(), 0), _LONGEST_RETRY_AFTER) if moment else None
