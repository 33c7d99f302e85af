"""Read a request's JSON, within the limits that docs/api.md states."""

import json
import re
from typing import Any, NoReturn

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.handlers.wsgi import LimitedStream
from django.http import HttpRequest

from searchui.api.errors import ApiError

# Parsed, an empty list takes twenty times its bytes, so the size alone does not bound memory.
MAX_VALUES = 3_000_000

# Each branch takes whatever is left when its end is missing, which keeps the scan linear.
_STRING_OR_COMMENT = re.compile(rb'("(?:[^"\\]++|\\.)*+"?)|/\*.*?(?:\*/|\Z)|//[^\r\n]*', re.DOTALL)


def allow_chunks(request: HttpRequest) -> None:
    """Django reads no body without a Content-Length, even when the server marks its end."""
    if request.META.get("wsgi.input_terminated") and not request.META.get("CONTENT_LENGTH"):
        request._stream = LimitedStream(request.META["wsgi.input"], _max_bytes() + 1)  # type: ignore[assignment]


def parse(request: HttpRequest) -> Any:
    """Return the body's JSON, whatever the Content-Type says. Like Carrot2, allow comments."""
    body = request.body
    if len(body) > _max_bytes():
        raise RequestDataTooBig
    if len(body) > MAX_VALUES and sum(map(body.count, b",[{")) > MAX_VALUES:
        raise ApiError(
            f"A request may have at most {MAX_VALUES:,} commas and brackets.", "body", 413
        )
    try:
        try:
            return json.loads(body, parse_constant=_refuse)
        except json.JSONDecodeError as error:
            if not error.doc.startswith("/", error.pos):
                raise
            bare = _STRING_OR_COMMENT.sub(lambda match: match[1] or b" ", body)
            return json.loads(bare, parse_constant=_refuse)
    except RecursionError as error:
        raise ApiError("The body is nested too deeply.", "body") from error
    except ValueError as error:
        raise ApiError(f"The body is not valid JSON: {error}.", "body") from error


def _max_bytes() -> int:
    return settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")
