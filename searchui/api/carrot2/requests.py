"""Turn a Carrot2 request into our terms. Checks come in Carrot2's order, with its messages."""

from typing import Any, NamedTuple

from django.http import HttpRequest

from clustering import MAX_RESULTS, Document
from clustering.text import LANGUAGES
from searchui.api import bodies
from searchui.api.carrot2.parameters import ALGORITHMS, Algorithm, checked
from searchui.api.errors import ApiError

LANGUAGE_CODES = {name: code for code, name in LANGUAGES.items()} | {
    "Brazilian": "pt",
    "Chinese-Simplified": "zh",
    "Chinese-Traditional": "zh",
}
TEMPLATES = {
    name: {"language": "English", "algorithm": algorithm}
    for name, algorithm in (
        ("frontend-default", "Lingo"),
        ("lingo", "Lingo"),
        ("stc", "STC"),
        ("bkmeans", "Bisecting K-Means"),
    )
}
_BODY = {"language": str, "algorithm": str, "parameters": dict, "documents": list}


class ClusterRequest(NamedTuple):
    documents: list[Document]
    algorithm: Algorithm
    parameters: dict[str, Any]
    language: str


def read(request: HttpRequest) -> ClusterRequest:
    name = request.GET.get("template")
    template = {} if name is None else _choose("template", name, TEMPLATES)
    try:
        body = template | checked(bodies.parse(request), _BODY, "body")
        if len(listed := body.get("documents", [])) > MAX_RESULTS:
            limit = f"A request may have at most {MAX_RESULTS:,} documents."
            raise ApiError(limit, "documents", 413)
        documents = [_document(fields, position) for position, fields in enumerate(listed)]
    except ApiError as error:
        if error.status != 400:
            raise
        raise ApiError("Could not parse request body.", f"{error.field}: {error}") from error

    if "algorithm" not in body:
        raise ApiError("Algorithm must not be empty.", "algorithm")
    algorithm = _choose("algorithm", body["algorithm"], ALGORITHMS)
    parameters = checked(body.get("parameters", {}), algorithm.rules)
    if "language" not in body:
        raise ApiError("Clustering language must not be empty.", "language")
    language = _choose("language", body["language"], LANGUAGE_CODES)
    return ClusterRequest(documents, algorithm, parameters, language)


def _choose(field: str, name: str, choices: dict[str, Any]) -> Any:
    if name not in choices:
        raise ApiError(f"{field.capitalize()} not available: {name}", field)
    return choices[name]


def _document(fields: Any, position: int) -> Document:
    """Every field is text. The blank line between two values keeps a phrase from spanning them."""
    try:
        title = _text(fields.pop("title", ""))
        return Document(title, "\n\n".join(map(_text, fields.values())))
    except (AttributeError, TypeError) as error:
        expected = "A document is an object whose values are strings or arrays of strings."
        raise ApiError(expected, f"documents.{position}") from error


def _text(value: Any) -> str:
    if isinstance(value, dict):
        raise TypeError
    return value if isinstance(value, str) else "\n\n".join(value)
