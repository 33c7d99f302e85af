"""The environment variables that configure a site, and strict ways to read them."""

import ipaddress
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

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
    "TERMGROVE_DEBUG",
    "DATABASE_URL",
    "OPENSEARCH_URL",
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
    parts = urlsplit(text(name).rstrip("/"))
    if text(name) and not (parts.scheme in ("http", "https") and parts.hostname):
        raise ImproperlyConfigured(f"{name} must be a full address that starts with http or https.")
    return parts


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
