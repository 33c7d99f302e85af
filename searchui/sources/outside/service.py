"""What every kind of source has to give, and the requests that it makes for that."""

import json
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qsl, quote, quote_plus, urlencode, urlsplit

from searchui.ingest import FieldType
from searchui.models.connections import Connection
from searchui.sources.outside.client import Client, Patience, basic_credentials
from searchui.sources.outside.failures import BadReplyError, RefusedQueryError

LONGEST_GET = 4000  # bytes of parameters; servers and proxies often stop at twice that
LONGEST_REASON = 300

Values = dict[str, Any]


class ReplyPage(NamedTuple):
    rows: list[Values]
    total: int | None  # of all matches, if the service knows


class Service(ABC):
    """One search of one source. The query only ever goes in as the value of a parameter."""

    most_listed = 1000
    most_kept = 10_000
    # The types of its fields if its rows always have the same, beside id, title, text, url and
    # date. A team's own engine has None: its columns are guessed, and an empty query matches all.
    fields: Mapping[str, FieldType] | None = None
    shown_fields: tuple[str, ...] = ()
    id_column: str | None = None
    # Ends of an address that name a call rather than the source.
    calls: tuple[str, ...] = ()
    takes_forms = True  # by POST
    examples: Mapping[str, str] = {}  # of its query language
    troubles: Mapping[int, str] = {}  # what it means by a status

    def __init__(self, connection: Connection, patience: Patience, whole: bool = False) -> None:
        """Without `whole`, rows may lack what only a stored collection has use for."""
        self.connection, self.whole = connection, whole
        parts = urlsplit(connection.url)
        path, _, last = parts.path.rpartition("/")
        self.path = path if last in self.calls else parts.path
        self.given = parse_qsl(parts.query)  # the admin's own parameters
        self.client = Client(connection, patience, self.per_second)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()

    @abstractmethod
    def pages(self, query: str, limit: int) -> Iterator[ReplyPage]:
        """Yield the best matches in order. The caller stops at the limit or when none is new."""

    @property
    def per_second(self) -> int:
        """The most requests that it allows, or 0."""
        return 0

    def reason(self, refusal: Any) -> str:
        """Find the sentence in the JSON that comes with a status of 400."""
        return refusal["error"]

    def key_headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.connection.key}"} if self.connection.key else {}

    def fetch(self, call: str, parameters: Mapping[str, Any], document: Any = None) -> bytes:
        """Return the body of a successful reply. A `document` is sent as JSON."""
        given = [pair for pair in self.given if pair[0] not in parameters]
        encoded = urlencode([*given, *parameters.items()], errors="replace")
        target, body, headers = f"{self.path}/{call}?{encoded}", None, self.key_headers()
        if document is not None:
            body, headers["Content-Type"] = json.dumps(document).encode(), "application/json"
        elif self.takes_forms and len(encoded) > LONGEST_GET:
            target, body = f"{self.path}/{call}", encoded.encode()
            headers["Content-Type"] = "application/x-www-form-urlencoded; charset=utf-8"
        status, content, _ = self.client.request(target, body, headers)
        if status == 200:
            return content
        if status in (400, 414):
            reason = "It is too long." if status == 414 else ""
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                reason = self.reason(json.loads(content))
            raise self.refusal(reason)
        raise BadReplyError(self.connection, self.troubles.get(status) or _trouble(status))

    def refusal(self, reason: object) -> RefusedQueryError:
        """Pass on the service's words, in which it may have quoted the request."""
        connection, text = self.connection, reason if isinstance(reason, str) else ""
        secrets = connection.key, connection.password, basic_credentials(connection)
        for secret in filter(None, (*secrets, connection.user)):
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
                text = text.replace(spelling, "…")
        text = "".join(each if each.isprintable() else " " for each in text[: 9 * LONGEST_REASON])
        return RefusedQueryError(
            connection, textwrap.shorten(text, LONGEST_REASON, placeholder="…")
        )


class KeyedService(Service, ABC):
    """A public service, which takes its key as a parameter."""

    def key_headers(self) -> dict[str, str]:
        return {}

    def fetch(self, call: str, parameters: Mapping[str, Any], document: Any = None) -> bytes:
        key = {"api_key": self.connection.key} if self.connection.key else {}
        return super().fetch(call, {**parameters, **key}, document)


def objects(listed: Any) -> list[Values]:
    """Insist on a list of JSON objects: anything else must not pass for no results."""
    if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
        raise TypeError
    return listed


def _trouble(status: int) -> str:
    if status in (401, 403):
        return "refused this site's credentials"
    if 300 <= status < 400:
        return "answered with a redirect, which is not followed. An admin must give its new address"
    return "has nothing at that address" if status == 404 else f"failed with the status {status}"
