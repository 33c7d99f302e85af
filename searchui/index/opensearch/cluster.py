"""The connection to OpenSearch: its time limits, and its failures in plain words."""

import json
import logging
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from opensearchpy import OpenSearch, exceptions, helpers

from searchui.errors import UserError
from searchui.index.engine import NoIndexError
from searchui.operations.outages import ANSWER_SECONDS, Breaker, StoreDown

logger = logging.getLogger(__name__)

SEARCH_SECONDS = 10
WRITE_SECONDS = 60
CONNECTIONS = 16
# Changes that a busy cluster turns away are sent again, after pauses that double: 13 s in all.
RETRIES, FIRST_PAUSE_SECONDS = 7, 0.1

Json = dict[str, Any]
# An action of the bulk API, and the document that it takes, already in JSON.
Change = tuple[Json, str | None]

encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
_TROUBLES = {
    401: "refused this site's user name or password",
    403: "does not allow what this site asked",
    429: "is overloaded or short of disk space",
}


class TooLargeError(UserError):
    """The cluster, or a proxy before it, takes no request of this size."""


class Cluster:
    """One for each process, shared by its threads. The site's indexes start with `prefix`."""

    def __init__(
        self, url: str, prefix: str, user: str = "", password: str = "", ca_file: str = ""
    ) -> None:
        self.prefix = prefix
        secure = url.startswith("https:")
        self._client = OpenSearch(
            url,
            port=443 if secure else 80,  # unless the address names one
            http_auth=(user, password) if user else None,
            ssl_context=ssl.create_default_context(cafile=ca_file or None) if secure else None,
            pool_maxsize=CONNECTIONS,
            # For a connection that the server closed while idle. A timeout is not retried.
            max_retries=1,
            retry_on_status=(),
        )
        self._breaker = Breaker(StoreDown)

    def ask(self, path: str, **params: str) -> Json:
        """Make a trivial request, which a cluster that is up answers at once."""
        with self._breaker.guard():
            return self.request("GET", path, None, seconds=ANSWER_SECONDS, **params)

    def check(self) -> None:
        """Raise StoreDown unless the cluster takes searches, whatever the state of one index."""
        self.ask(f"/{self.prefix}-absent/_count", ignore_unavailable="true")

    def request(
        self,
        method: str,
        path: str,
        body: Json | bytes | None = None,
        *,
        seconds: int = WRITE_SECONDS,
        **params: str,
    ) -> Json:
        """Return the whole answer. Raises NoIndexError, StoreDown or UserError."""
        with _explained():
            answer = self._client.transport.perform_request(
                method, path, params=params, body=body, timeout=seconds
            )
        check_shards(answer)
        return answer or {}

    def bulk(self, alias: str, changes: Sequence[Change]) -> None:
        """Make changes, each to another document, in one request. Raises as `request` does."""
        with _explained():
            for _, item in helpers.streaming_bulk(
                self._client,
                changes,
                chunk_size=len(changes),
                expand_action_callback=lambda change: change,
                raise_on_error=False,
                yield_ok=False,
                max_retries=RETRIES,
                initial_backoff=FIRST_PAUSE_SECONDS,  # type: ignore[arg-type]
                index=alias,
                require_alias=True,
                filter_path="items.*.status,items.*.error",
                request_timeout=WRITE_SECONDS,
            ):
                [outcome] = item.values()
                if "error" in outcome:  # deleting what is not there has none
                    raise failure(outcome["status"], outcome["error"])


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except exceptions.SSLError as error:
        raise _down("cannot be reached securely", error) from error
    except (exceptions.ConnectionError, exceptions.SerializationError) as error:
        raise _down("is not answering", error) from error
    except exceptions.TransportError as error:
        raise failure(int(error.status_code), error.info) from error


def line(part: Json) -> bytes:
    """Return one part of a request that has many."""
    return f"{encode(part)}\n".encode(errors="backslashreplace")


def check_shards(answer: Json) -> None:
    """OpenSearch calls it a success when only some of an index answered."""
    shards = answer.get("_shards", {}) if answer else {}
    if shards.get("failed"):
        raise _down("is only partly up", shards)


def failure(status: int, details: object) -> Exception:
    """Return the error to raise for a refused request, or for a refused part of one."""
    if "index_not_found_exception" in str(details):
        return NoIndexError(details)
    if "maxClauseCount" in str(details):
        return UserError("The query stands for too many words. Shorten it, or type more of each.")
    if status == 413:
        return TooLargeError("The request is larger than the search engine takes.")
    if status in _TROUBLES or status >= 500:
        return _down(_TROUBLES.get(status, "is not ready"), details)
    logger.error("OpenSearch refused a request: %.1000s", details)
    return UserError("The search engine refused the request. The server's log has the details.")


def _down(trouble: str, details: object) -> StoreDown:
    logger.warning("OpenSearch %s: %.500s", trouble, details)
    return StoreDown(f"The search engine {trouble}. Try again in a moment.")
