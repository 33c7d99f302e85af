"""List, find, delete and export a collection's documents."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from searchui.accounts import access, shares
from searchui.errors import UserError
from searchui.loading import collections, holdings
from searchui.models import Collection, Document, Source
from searchui.search.downloads import attachment

DOCUMENTS_A_PAGE = 50
SOURCES_SHOWN = 15


class SelectionForm(forms.Form):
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
            in_file = holdings.held_by(collection.sources.filter(name__icontains=find))
            documents = documents.filter(Q(title__icontains=find) | Q(record_id=find) | in_file)
        if (source := self.cleaned_data["source"]) is not None:
            documents = documents.filter(holdings.held_by(collection.sources.filter(pk=source)))
        if (until := self.cleaned_data["until"]) is not None:
            documents = documents.filter(key__lte=until)
        return documents

    def sources(self, collection: Collection) -> QuerySet[Source]:
        """Return the files that are chosen outright, or else found by their names."""
        if (source := self.cleaned_data["source"]) is not None:
            return collection.sources.filter(pk=source)
        if find := self.cleaned_data["find"]:
            return collection.sources.filter(name__icontains=find)
        return collection.sources.none()


@access.staff_only
def listing(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    pages = Paginator(_rows(SelectionForm(request.GET).documents(collection)), DOCUMENTS_A_PAGE)
    sources = holdings.largest_first(collection.sources.all())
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
    selection = SelectionForm({**request.GET.dict(), **request.POST.dict()})
    documents, files = selection.documents(collection), selection.sources(collection)
    if "all" not in request.GET:
        keys = [key for key in request.GET.getlist("key") if key.isdecimal() and len(key) < 19]
        documents, files = documents.filter(key__in=keys), files.none()
    shared = holdings.held_by(files) & holdings.held_by(collection.sources.exclude(pk__in=files))
    staying = documents.filter(shared).count()
    if request.method == "POST":
        only_from = files.values_list("pk", flat=True)
        count = collections.delete_documents(collection, documents, only_from)
        kept = f" Kept {staying:,} that other files have too." if staying else ""
        messages.success(request, f"Deleted {count:,} document{pluralize(count)}.{kept}")
        return redirect("manage-documents", name)
    going = documents.exclude(shared)
    context = {
        "collection": collection,
        "count": going.count(),
        "first": _rows(going)[:10],
        "staying": staying,
    }
    return render(request, "manage/delete_documents.html", context)


@access.staff_only
def export(request: HttpRequest, name: str) -> StreamingHttpResponse:
    collection = access.get_collection(request.user, name)
    shares.reserve()
    lines = collections.export(collection)
    response = StreamingHttpResponse(lines, content_type="application/jsonl; charset=utf-8")
    return attachment(response, f"{collection.name}.jsonl")


def _rows(documents: QuerySet[Document]) -> Any:
    return documents.values("key", "record_id", "source__name", heading=Left("title", 200))
