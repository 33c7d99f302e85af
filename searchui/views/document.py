"""A document's own page."""

from contextlib import suppress
from typing import Any

from django.db.models.functions import Left
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from searchui.accounts import access, shares
from searchui.errors import UserError
from searchui.index.snippets import Highlighter
from searchui.loading import originals
from searchui.models import Collection, Document
from searchui.search.reading import open_text
from searchui.sources import embeddings, retrieval
from searchui.templatetags.explore import listed

SIMILAR = 8
# Parameters of this page. Any others are those of the results that led here.
_OWN = ("part", "match")


@require_safe
@cache_control(private=True, no_cache=True)
def document(request: HttpRequest, name: str, key: int) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    shown = collection.documents.filter(key=key).first()
    if shown is None:
        raise Http404
    shares.reserve_for(len(shown.text))
    query = request.GET.get("q", "")
    asked, profile = retrieval.read_query(collection, query)
    part, match = (_number(request.GET.get(parameter, "")) for parameter in _OWN)
    texts = [shown.title, shown.record_id, *map(listed, shown.fields.values())]
    title, record_id, *values = Highlighter(profile.language, asked.highlights).mark(texts)
    context = {
        "collection": collection,
        "document": shown,
        "query": query,
        "has_results": any(parameter not in _OWN for parameter in request.GET),
        "title": title,
        "record_id": record_id,
        "fields": list(zip(shown.fields, values, strict=True)),
        "reading": open_text(shown.text, asked, profile, part, match),
        "published": originals.links(collection, [key]).get(key),
        "download": originals.downloads(collection, [key]).get(key),
        "similar": _similar(collection, shown),
    }
    return render(request, "search/document.html", context)


def _number(typed: str) -> int:
    return int(typed[:9]) if typed.isdecimal() else 0


def _similar(collection: Collection, shown: Document) -> list[Any]:
    keys = []
    with suppress(UserError):  # the document itself needs no index
        keys = embeddings.similar(collection, shown, SIMILAR) or retrieval.similar(
            collection, shown, SIMILAR
        )
    rows = collection.documents.filter(key__in=keys).values(
        "key", "title", opening=Left("text", 140)
    )
    return sorted(rows, key=lambda row: keys.index(row["key"]))
