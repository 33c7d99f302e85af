"""The servers that a site may keep its data in, and whether they answer."""

import os
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from searchui import environment
from searchui.errors import UserError
from searchui.models import Collection, Document
from searchui.operations.locks import exclusive
from searchui.operations.outages import DATABASE_ERRORS

if TYPE_CHECKING:
    from searchui.index.engine import Engine
    from searchui.index.opensearch import Cluster

_NOTABLE_SIZE = 1024


@cache
def opensearch() -> "Cluster":
    from searchui.index.opensearch import Cluster  # an embedded site lacks its client

    user, password = environment.text("OPENSEARCH_USER"), environment.text("OPENSEARCH_PASSWORD")
    ca_file = environment.text("OPENSEARCH_CA_FILE")
    try:
        return Cluster(settings.OPENSEARCH_URL, settings.OPENSEARCH_PREFIX, user, password, ca_file)
    except OSError as error:
        message = f"OPENSEARCH_CA_FILE must name a file of PEM certificates: {ca_file} is not one."
        raise ImproperlyConfigured(message) from error


if hasattr(os, "register_at_fork"):  # a forked process must not share its parent's connections
    os.register_at_fork(after_in_child=opensearch.cache_clear)


def opensearch_engine(name: str) -> "Engine":
    from searchui.index.opensearch import OpenSearchEngine

    return OpenSearchEngine(opensearch(), name, partial(exclusive, f"index-{name}"))


def note_growth(before: int, after: int) -> None:
    """Renew PostgreSQL's statistics each time that a collection of some size doubles.

    By itself it waits until the whole table has grown by a tenth. Until then it takes a new
    collection for empty, and reads all of it for each lookup.
    """
    has_doubled = after.bit_length() > before.bit_length()
    if connection.vendor == "postgresql" and has_doubled and after >= _NOTABLE_SIZE:
        columns = "collection_id, key, record_id, version, analyzer"
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {Document._meta.db_table} ({columns})")


def check_settings() -> None:
    """Find out now, and not in some reader's request, what is only read on first use."""
    str(settings.SECRET_KEY)
    if settings.OPENSEARCH_URL:
        opensearch()


def health() -> dict[str, str]:
    """Return "ok" or "down" for each store. An embedded index has no server to be down."""
    health = {"database": _state(Collection.objects.exists), "index": "ok"}
    if settings.OPENSEARCH_URL:
        health["index"] = _state(opensearch().check)
    return health


def _state(check: Callable[[], object]) -> str:
    try:
        check()
    except (UserError, *DATABASE_ERRORS):
        return "down"
    return "ok"
