"""The environment variables that configure a site, and strict ways to read them."""

import ipaddress
import os
import re
import secrets
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

# Each has a row in docs/settings.md.
VARIABLES = (
    "TERMGROVE_DATA",
    "TERMGROVE_HOST",
    "TERMGROVE_URL",
    "TERMGROVE_PROXIES",
    "TERMGROVE_SECRET_KEY",
    "TERMGROVE_RATE_LIMIT",
    "TERMGROVE_MODEL",
    "TERMGROVE_DEBUG",
    "DATABASE_URL",
    "OPENSEARCH_URL",
    "OPENSEARCH_PREFIX",
    "OPENSEARCH_USER",
    "OPENSEARCH_PASSWORD",
    "OPENSEARCH_CA_FILE",
)


def text(name: str, default: str = "") -> str:
    if name not in VARIABLES:
        raise LookupError(f"{name} is not listed in VARIABLES.")
    return os.environ.get(name, "").strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {value!r}.")
    return int(value)


def url(name: str) -> SplitResult:
    with suppress(ValueError):
        parts = urlsplit(text(name).rstrip("/"))
        is_full = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if is_full or not text(name):
            return parts
    raise ImproperlyConfigured(f"{name} must be a full address that starts with http or https.")


def postgresql() -> dict[str, Any]:
    """Return Django's settings for the database at DATABASE_URL, or none if it is not set."""
    if not (address := text("DATABASE_URL")):
        return {}
    with suppress(ValueError):
        parsed = dj_database_url.parse(address, conn_health_checks=True)
        if parsed["ENGINE"] == "django.db.backends.postgresql" and parsed["NAME"]:
            _require_extra("DATABASE_URL", "psycopg")
            return {**parsed, "ENGINE": "searchui.operations.postgresql"}
    raise ImproperlyConfigured("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME.")


def index_prefix() -> str:
    prefix = text("OPENSEARCH_PREFIX", "termgrove")
    if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,99}", prefix):
        raise ImproperlyConfigured("OPENSEARCH_PREFIX may hold small letters, digits, - and _.")
    return prefix


def opensearch_url() -> str:
    if address := url("OPENSEARCH_URL").geturl():
        _require_extra("OPENSEARCH_URL", "opensearchpy")
    return address


def _require_extra(name: str, module: str) -> None:
    if not find_spec(module):
        raise ImproperlyConfigured(
            f"{name} is set, which needs the scale extra: in the checkout, pip install '.[scale]'"
        )


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def data_folder() -> Path:
    """Return the folder for everything stored, creating it for its owner's eyes only."""
    folder = Path(text("TERMGROVE_DATA", platformdirs.user_data_dir("termgrove", False)))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        message = f"Cannot use {folder} as the data folder: {error.strerror}. Set TERMGROVE_DATA."
        raise ImproperlyConfigured(message) from error
    return folder


def keep_caches_writable(folder: Path) -> None:
    """Where the install or the home is read-only, put compiled code and models in `folder`."""
    if not os.access(Path(__file__).parent, os.W_OK):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(folder / "compiled"))
    usual = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    nearest = next(filter(os.path.exists, [usual, *usual.parents]))
    if not (os.access(nearest, os.W_OK) or os.access(usual / "huggingface", os.R_OK)):
        os.environ.setdefault("HF_HOME", str(folder / "models"))


def stored_secret_key(folder: Path) -> str:
    """Return the folder's key, making it on first use."""
    path = folder / "secret-key"
    try:
        if not path.exists():
            # Linking a finished file lets processes that start together agree on one key.
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use {path}: {error.strerror}.") from error
