"""One secret key for machines that share nothing but the database."""

import hashlib
import secrets

from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from searchui.operations.locks import exclusive

# Not a model, so that it stays out of backups.
TABLE = "searchui_secret"
_DIGEST = "sha256:"


def shared_key(given: str) -> str:
    """Return the site's key. The database holds it, or only its digest if it is `given`."""
    ours = _DIGEST + hashlib.sha256(given.encode()).hexdigest() if given else ""
    with exclusive("secret"), connection.cursor() as cursor:
        cursor.execute(
            f"CREATE TABLE IF NOT EXISTS {TABLE} AS SELECT %s::text AS secret",
            [ours or secrets.token_urlsafe(50)],
        )
        [held] = cursor.execute(f"SELECT secret FROM {TABLE}").fetchone()
    if ours != (held if held.startswith(_DIGEST) else ""):
        raise ImproperlyConfigured(
            "TERMGROVE_SECRET_KEY is not what this database's site was started with. Set the same "
            "key on every machine, or on none. To change it, which signs everybody out, stop the "
            f"site and run the SQL: DROP TABLE {TABLE}"
        )
    return given or held
