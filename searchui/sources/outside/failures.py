"""How a source lets us down. No message holds credentials, or more of the address than its host."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from searchui.errors import Unavailable, UserError
from searchui.models.connections import Connection

RETRY_SECONDS = 5

# What reading a reply of the wrong shape raises. A SyntaxError is bad XML.
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)
_GARBLED = (*_MISSHAPEN, SyntaxError, RecursionError)


class SourceDown(Unavailable):
    """It is away, slow or busy."""

    def __init__(self, connection: Connection, trouble: str, wait: float = RETRY_SECONDS) -> None:
        seconds = math.ceil(wait)
        when = "later" if seconds > 120 else f"in {seconds} s"
        super().__init__(f"{connection} {trouble}. Try again {when}.")
        self.headers = {"Retry-After": str(seconds)}


class BadReplyError(UserError):
    """It answered, but not with results."""

    status = 502

    def __init__(self, connection: Connection, trouble: str) -> None:
        super().__init__(f"{connection} {trouble}.")


class RefusedQueryError(UserError):
    def __init__(self, connection: Connection, reason: str) -> None:
        super().__init__(f"{connection} refused the query. {reason}".strip())


@contextmanager
def reading_reply(connection: Connection) -> Iterator[None]:
    try:
        yield
    except _GARBLED:
        raise BadReplyError(connection, "sent a reply that cannot be read") from None
