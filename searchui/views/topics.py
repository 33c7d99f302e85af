"""The overview, which is a collection's first page, a topic's page, and what their map fetches."""

import re

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from searchui import terms
from searchui.accounts import access
from searchui.jobs import queue
from searchui.models import Collection
from searchui.models.rows import read_rows
from searchui.topics import afresh
from searchui.topics.chart import chart_of
from searchui.topics.reading import topics_of
from searchui.topics.tree import Topic, Topics
from searchui.views.overview import survey

MAX_TITLES = 100
TITLE_LENGTH = 160


def draw_overview(
    request: HttpRequest, collection: Collection, topics: Topics, focus: Topic | None = None
) -> HttpResponse:
    overview = survey(collection, topics, focus, request.GET)
    context = {"collection": collection, "overview": overview, "job": queue.active_job(collection)}
    context |= {"topics": topics, "focus": focus, "stay": True}
    if not focus:
        context["suggestions"] = terms.top_terms(collection, 8)
    if access.can_manage(request.user):
        context["outgrown"] = afresh.outgrown(collection, topics)
        context["stay"] = not collection.topic_edits.filter(pending=True).exists()
    return render(request, "topics/overview.html", context)


@require_safe
@cache_control(private=True, no_cache=True)
def topic_page(request: HttpRequest, name: str, id_: int | None = None) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    topics = topics_of(collection)
    if id_ is None:
        return draw_overview(request, collection, topics) if topics else redirect(collection)
    if topics is None or (focus := topics.find(id_)) is None:
        raise Http404("There is no such topic.")
    if focus.id != id_:
        return redirect("topic", name, focus.id)
    return draw_overview(request, collection, topics, focus)


@require_safe
@cache_control(private=True, no_cache=True)
def points(request: HttpRequest, name: str) -> HttpResponse:
    topics = topics_of(access.get_collection(request.user, name))
    if topics is None:
        raise Http404("This collection has no map.")
    return HttpResponse(chart_of(topics).packed, "application/json")


@require_safe
@cache_control(private=True, no_cache=True)
def titles(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    keys = [int(key) for key in re.findall("[0-9]{1,18}", request.GET.get("keys", ""))]
    rows = read_rows(collection, keys[:MAX_TITLES], "title", text_length=TITLE_LENGTH)
    return JsonResponse({row.key: row.title[:TITLE_LENGTH] or row.text for row in rows})


urlpatterns = [
    path("c/<name>/topics/", topic_page, name="topics"),
    path("c/<name>/topics/<int:id_>/", topic_page, name="topic"),
    path("c/<name>/map/points", points, name="map-points"),
    path("c/<name>/map/titles", titles, name="map-titles"),
]
