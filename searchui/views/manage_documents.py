"""List, find, delete and export a collection's documents."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from searchui import access
from searchui.errors import UserError
from searchui.models import Collection, Document
from searchui.services import collections
from searchui.views.downloads import attachment

DOCUMENTS_A_PAGE = 50
SOURCES_SHOWN = 15


class Selection(forms.Form):
    """Some of a collection's documents. Every part that is given narrows it."""

    find = forms.CharField(required=False, max_length=500)
    source = forms.IntegerField(required=False, min_value=0, max_value=2**62)
    # The last key when the admin confirmed, so that nothing loaded since is deleted unseen.
    until = forms.IntegerField(required=False)

    def documents(self, collection: Collection) -> QuerySet[Document]:
        if not self.is_valid():
            raise UserError("That is not a choice of documents.")
        documents = collection.documents.order_by("key")
        if find := self.cleaned_data["find"]:
            in_file = Q(source__in=collection.sources.filter(name__icontains=find))
            documents = documents.filter(Q(title__icontains=find) | Q(record_id=find) | in_file)
        if (source := self.cleaned_data["source"]) is not None:
            documents = documents.filter(source=source)
        if (until := self.cleaned_data["until"]) is not None:
            documents = documents.filter(key__lte=until)
        return documents


@access.staff_only
def listing(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    pages = Paginator(_rows(Selection(request.GET).documents(collection)), DOCUMENTS_A_PAGE)
    sources = collection.sources.annotate(size=Count("documents")).order_by("-size", "name")
    context = {
        "collection": collection,
        "page": pages.get_page(request.GET.get("page")),
        "sources": sources[:SOURCES_SHOWN],
        "more_sources": max(collection.sources.count() - SOURCES_SHOWN, 0),
    }
    return render(request, "manage/documents.html", context)


@access.staff_only
def delete(request: HttpRequest, name: str) -> HttpResponse:
    """A GET asks for confirmation of what a POST to the same address then deletes."""
    collection = access.get_collection(request.user, name)
    documents = Selection({**request.GET.dict(), **request.POST.dict()}).documents(collection)
    if "all" not in request.GET:
        keys = [key for key in request.GET.getlist("key") if key.isdecimal() and len(key) < 19]
        documents = documents.filter(key__in=keys)
    if request.method == "POST":
        count = collections.delete_documents(collection, documents)
        messages.success(request, f"Deleted {count:,} document{pluralize(count)}.")
        return redirect("manage-documents", name)
    context = {"collection": collection, "count": documents.count(), "first": _rows(documents)[:10]}
    return render(request, "manage/delete_documents.html", context)


@access.staff_only
def export(request: HttpRequest, name: str) -> StreamingHttpResponse:
    collection = access.get_collection(request.user, name)
    lines = collections.export(collection)
    response = StreamingHttpResponse(lines, content_type="application/jsonl; charset=utf-8")
    return attachment(response, f"{collection.name}.jsonl")


def _rows(documents: QuerySet[Document]) -> Any:
    return documents.values("key", "record_id", "source__name", heading=Left("title", 200))
