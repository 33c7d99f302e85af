"""Read a result list that a program sends as JSON, to the API or to `termgrove cluster`."""

from collections.abc import Mapping
from typing import Any

from clustering import Document


def read_list(request: Any) -> tuple[str, list[Document]]:
    """Return the query and the results, or raise ValueError with the reason."""
    if not isinstance(request, dict) or not isinstance(request.get("results"), list):
        raise ValueError('Each line must be an object with a list of "results".')
    return _text(request, "query"), list(map(read_result, request["results"]))


def read_result(result: Any) -> Document:
    if isinstance(result, str):
        return Document("", result)
    if not isinstance(result, dict):
        raise ValueError('A result must be text, or an object with a "title" and a "snippet".')
    return Document(_text(result, "title"), _text(result, "snippet") or _text(result, "text"))


def _text(holder: Mapping[str, Any], key: str) -> str:
    value = holder.get(key)
    if isinstance(value, list | dict):
        raise ValueError(f'"{key}" must be text.')
    return "" if value is None else str(value)
