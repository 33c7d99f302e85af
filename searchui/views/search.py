"""The search page, and the files and fragments that go with it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from searchui import terms
from searchui.accounts import access
from searchui.errors import UserError
from searchui.jobs import queue
from searchui.models import Collection
from searchui.search import exports
from searchui.search.downloads import attachment, exported, file_name
from searchui.sources import retrieval
from searchui.sources.outside.kinds import KINDS
from searchui.topics.reading import topics_of
from searchui.views.document import document
from searchui.views.explorer import explore
from searchui.views.panels import draw
from searchui.views.state import State
from searchui.views.topics import draw_overview


def _state(request: HttpRequest, collection: Collection) -> State:
    return State(collection.get_absolute_url(), request.GET, collection.field_types)


@require_safe
@cache_control(private=True, no_cache=True)
def search(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name, outside=True)
    state = _state(request, collection)
    topics = topics_of(collection)
    if topics and not (state.text or any(state.values.values())):
        if request.htmx:  # type: ignore[attr-defined]
            return HttpResponseClientRedirect(state.path)  # it has another frame and script
        return draw_overview(request, collection, topics)
    context: dict[str, Any] = {"collection": collection, "state": state}
    context["awaits_topics"] = not (topics or request.GET)
    context["edits_topics"] = topics is not None and access.can_manage(request.user)
    if collection.is_outside:
        context["examples"] = KINDS[collection.connection.kind].examples
        if not (state.text or KINDS[collection.connection.kind].fields is None):
            return render(request, "search/page.html", context)
    status = 200
    try:
        explorer = explore(collection, state)
        context["job"] = queue.active_job(collection)  # the search may have queued one
        context["state"] = explorer.state
        context["panels"] = draw("panels.jinja", explorer=explorer, **context)
    except UserError as error:
        context["job"], context["problem"] = queue.active_job(collection), error
        status = error.status
    if not state.text:
        context["suggestions"] = terms.top_terms(collection, 10)
    return render(request, "search/page.html", context, status=status)


@require_safe
def complete(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    try:
        completions = retrieval.complete(collection, request.GET.get("q", ""))
    except UserError:  # the search itself will say what is wrong
        completions = []
    return render(request, "search/completions.html", {"completions": completions})


@require_safe
def export(request: HttpRequest, name: str, suffix: str) -> HttpResponse:
    collection = access.get_collection(request.user, name, outside=True)
    explorer = explore(collection, _state(request, collection))
    explorer.selection.require_categories()
    filename = file_name(name, explorer.state.text)
    if suffix == "svg":
        picture = draw("treemap.jinja", tiles=explorer.tiles(), standalone=True)
        return attachment(HttpResponse(picture, "image/svg+xml"), f"{filename}.svg")
    return exported(exports.entries(explorer.selection, suffix), filename, suffix)


@require_safe
def opensearch(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name, outside=True)
    context = {
        "collection": collection,
        "address": request.build_absolute_uri(reverse("search", args=[name])),
    }
    return render(
        request, "search/opensearch.xml", context, "application/opensearchdescription+xml"
    )


urlpatterns = [
    path("c/<name>/", search, name="search"),
    path("c/<name>/complete", complete, name="complete"),
    path("c/<name>/results.<suffix>", export, name="results-export"),
    path("c/<name>/opensearch.xml", opensearch, name="opensearch"),
    path("c/<name>/d/<int:key>/", document, name="document"),
]
