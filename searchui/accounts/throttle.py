"""Hold each caller to settings.RATE_LIMIT requests a minute.

Each web process counts by itself, in memory. A shared count would turn every search into a write,
which in SQLite waits for a running load.
"""

import ipaddress
import math
import threading
import time
from collections import OrderedDict
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from searchui.accounts import access
from searchui.errors import UserError

MINUTE = 60
REMEMBERED_CALLERS = 20_000


class TooManyRequests(UserError):  # noqa: N818
    status = 429

    def __init__(self, wait: float) -> None:
        seconds = math.ceil(wait)
        super().__init__(
            f"The limit is {settings.RATE_LIMIT:,} requests a minute. Try again in {seconds} s."
        )
        self.headers = {"Retry-After": str(seconds)}


class Buckets:
    """Token buckets that hold a minute's requests and refill evenly."""

    def __init__(self) -> None:
        self._levels: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, caller: str, per_minute: int, now: float) -> float:
        """Count a request and return 0, or return the seconds until one would be allowed."""
        with self._lock:
            left, then = self._levels.pop(caller, (per_minute, now))
            left = min(per_minute, left + max(now - then, 0) * per_minute / MINUTE)
            self._levels[caller] = (left - 1 if left >= 1 else left, now)
            if len(self._levels) > REMEMBERED_CALLERS:
                self._levels.popitem(last=False)
        return max(1 - left, 0) * MINUTE / per_minute


buckets = Buckets()


def count(request: HttpRequest, user: Any) -> None:
    """Count the request against its user, or a stranger's against their address."""
    if settings.RATE_LIMIT:
        caller = f"user {user.pk}" if user.is_authenticated else _network(request)
        if wait := buckets.take(caller, settings.RATE_LIMIT, time.monotonic()):
            raise TooManyRequests(wait)


def throttled(view: access.View) -> access.View:
    """Count a page's requests together with the same caller's API calls."""

    @wraps(view)
    def counted(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        count(request, request.user)
        return view(request, *args, **kwargs)

    return counted


def _network(request: HttpRequest) -> str:
    """One IPv6 subscriber has a whole /64 to send from."""
    address = access.client_address(request)
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or parsed.packed[:8].hex())
