"""The WSGI application. `termgrove serve` runs it, and so can any other WSGI server."""

import os
from collections.abc import Callable, Iterable
from typing import Any

os.environ["DJANGO_SETTINGS_MODULE"] = "searchui.settings"

from django.conf import settings
from django.core.wsgi import get_wsgi_application

_site = get_wsgi_application()
# Jobs and commands may take their time, but a reader waits only so long for a busy PostgreSQL.
settings.DATABASES["default"]["STATEMENT_SECONDS"] = 10

from searchui.operations import readiness  # noqa: E402

readiness.start_warming()


def application(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
    """Answer with or without the site's path prefix, since some proxies pass it on."""
    prefix, path = settings.FORCE_SCRIPT_NAME, environ.get("PATH_INFO", "")
    if prefix and f"{path}/".startswith(f"{prefix}/"):
        environ["PATH_INFO"] = path.removeprefix(prefix)
    return _site(environ, start_response)
