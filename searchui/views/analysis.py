"""Compare and Rising, the documents behind each figure, and exports of whole documents."""

import re
from collections.abc import Callable
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_http_methods, require_safe

from searchui.accounts import access
from searchui.analysis import documents, rising
from searchui.analysis.axes import axis_of
from searchui.analysis.comparing import CrossTable
from searchui.analysis.scopes import Group
from searchui.errors import UserError
from searchui.search.downloads import file_name, streamed, tabled
from searchui.search.exports import FORMATS
from searchui.topics.reading import topics_of
from searchui.views import analysis_shapes as shapes
from searchui.views.analysis_state import Inquiry
from searchui.views.overview import lines_of
from searchui.views.panels import draw
from searchui.views.state import PAGE_SIZE

private = cache_control(private=True, no_cache=True)


@require_safe
@private
def compare(request: HttpRequest, name: str) -> HttpResponse:
    def content(inquiry: Inquiry) -> dict[str, Any]:
        comparison, measure = _comparison(inquiry), inquiry.measure
        table = shapes.table_of(inquiry, comparison, measure)
        return {"axis": comparison.axis, "measure": measure, "table": table}

    return _page(request, name, "compare", content)


@require_safe
@private
def rises(request: HttpRequest, name: str) -> HttpResponse:
    def content(inquiry: Inquiry) -> dict[str, Any]:
        findings = rising.rising(inquiry.scope, inquiry.variable, inquiry.layout)
        return {"cards": shapes.cards_of(inquiry, findings), "found": len(findings)}

    return _page(request, name, "rising", content)


@require_safe
@private
def compared(request: HttpRequest, name: str) -> HttpResponse:
    """List the very documents that a figure counts."""
    inquiry = _inquiry(request, name)
    comparison, group, column = _cell(inquiry)
    keys: Any = shapes.typical_first(inquiry.collection, comparison.keys_in(group, column))
    page = Paginator(keys, PAGE_SIZE).get_page(request.GET.get("page"))
    cell = {part: inquiry.given[part] for part in ("row", "column", "rest")}
    is_rise = bool(inquiry.given["since"])
    context = {
        "collection": inquiry.collection,
        "inquiry": inquiry,
        "group": group,
        "column": None if column is None else comparison.labels[column],
        "axis": comparison.axis,
        "page": page,
        "lines": lines_of(inquiry.collection, list(map(int, page))),
        "is_rise": is_rise,
        "back": inquiry.link("rising", since="") if is_rise else inquiry.link("compare"),
        "results": "" if cell["rest"] else inquiry.results_link(group, cell["column"]),
        "exports": {
            f.title: inquiry.link("compared-export", s, **cell) for s, f in FORMATS.items()
        },
    }
    return render(request, "analysis/documents.html", context)


@require_safe
@private
def export_comparison(request: HttpRequest, name: str, suffix: str) -> HttpResponseBase:
    inquiry = _inquiry(request, name)
    rows = _comparison(inquiry).as_table(inquiry.measure)
    return tabled(rows, file_name(name, inquiry.state.text, "by", inquiry.variable.field), suffix)


@require_safe
@private
def export_rises(request: HttpRequest, name: str, suffix: str) -> HttpResponseBase:
    inquiry = _inquiry(request, name)
    findings = rising.rising(inquiry.scope, inquiry.variable, inquiry.layout)
    rows = rising.as_table(findings, inquiry.scope, inquiry.variable.field)
    return tabled(rows, file_name(name, inquiry.state.text, "rising"), suffix)


@require_safe
@private
def export_compared(request: HttpRequest, name: str, suffix: str) -> HttpResponseBase:
    inquiry = _inquiry(request, name)
    comparison, group, column = _cell(inquiry)
    export = documents.of_search(inquiry.search, comparison.keys_in(group, column), inquiry.scope)
    label = "" if column is None else comparison.labels[column]
    return streamed(export, file_name(name, group.name if group else "", label), suffix)


# Staff's ticks are in a form that posts.
@require_http_methods(["GET", "HEAD", "POST"])
@private
def export_documents(request: HttpRequest, name: str, suffix: str) -> HttpResponseBase:
    inquiry = _inquiry(request, name)
    sent = request.POST or request.GET
    if "key" in sent or request.method == "POST":
        ticked = {int(key) for key in sent.getlist("key") if re.fullmatch("[0-9]{1,18}", key)}
        if not ticked:
            raise UserError("Tick the documents to export.")
        export = documents.of_search(inquiry.search, inquiry.search.among(ticked))
        return streamed(export, file_name(name, "ticked"), suffix)
    export = documents.of_search(inquiry.search)
    topics, id_ = topics_of(inquiry.collection), inquiry.search.question.topic
    topic = topics.require(id_).name if topics and id_ is not None else ""
    return streamed(export, file_name(name, topic, inquiry.state.text), suffix)


def _inquiry(request: HttpRequest, name: str) -> Inquiry:
    return Inquiry(access.get_collection(request.user, name), request.GET)


def _comparison(inquiry: Inquiry) -> CrossTable:
    return CrossTable(inquiry.scope, axis_of(inquiry.variable, inquiry.layout))


def _cell(inquiry: Inquiry) -> tuple[CrossTable, Group | None, int | None]:
    comparison, given = _comparison(inquiry), inquiry.given
    group = inquiry.scope.require(given["row"]) if given["row"] else None
    return comparison, group, comparison.number_of(given["column"], given["rest"])


def _page(
    request: HttpRequest, name: str, view: str, content: Callable[[Inquiry], dict[str, Any]]
) -> HttpResponse:
    inquiry = _inquiry(request, name)
    topics, id_ = topics_of(inquiry.collection), inquiry.search.question.topic
    shared = {"collection": inquiry.collection, "inquiry": inquiry, "view": view}
    topic = topics.find(id_) if topics and id_ is not None else None
    context, status = shared | {"carried": inquiry.pairs(q="")}, 200
    try:
        drawn = content(inquiry) | shared | {"topic": topic, "percent": shapes.percent}
        context["panel"] = draw(f"analysis/{view}.jinja", **drawn)
    except UserError as error:
        context["problem"], status = error, error.status
    return render(request, "analysis/page.html", context, status=status)


urlpatterns = [
    path("c/<name>/documents.<suffix>", export_documents, name="documents-export"),
    path("c/<name>/compare/", compare, name="compare"),
    path("c/<name>/compare.<suffix>", export_comparison, name="compare-export"),
    path("c/<name>/compare/documents/", compared, name="compared"),
    path("c/<name>/compare/documents.<suffix>", export_compared, name="compared-export"),
    path("c/<name>/rising/", rises, name="rising"),
    path("c/<name>/rising.<suffix>", export_rises, name="rising-export"),
]
