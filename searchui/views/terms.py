"""The term tree, a term's page, staff edits and exports."""

from functools import partial
from typing import Any
from urllib.parse import quote

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import urlencode
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from hierarchy.pruning import IN_VIEW
from hierarchy.scores import MIN_SCORE
from hierarchy.tree import Tree
from searchui import terms
from searchui.accounts import access, shares
from searchui.errors import UserError
from searchui.jobs import queue
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.models.terms import TermEdit
from searchui.search.downloads import attachment
from searchui.terms import drawing, edits, exports, pages, picture

PAGE_SIZE = 50
MAX_NAME = 300


class Filters(forms.Form):
    links = forms.ChoiceField(choices={"": "Good", "all": "Weak too"}, required=False)
    coverage = forms.ChoiceField(
        choices={"": "Any", "0.2": "0.2 or more", "0.5": "0.5 or more", "0.8": "0.8 or more"},
        required=False,
    )
    stability = forms.ChoiceField(
        choices={"": "Any", "0.5": "Half the rounds", "1": "Every round"}, required=False
    )

    @property
    def chosen(self) -> dict[str, str]:
        """The filters in force. A value that is none of the choices counts for nothing."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}

    def apply(self, tree: Tree) -> Tree:
        if not self.chosen:
            return tree
        floors = (float(self.chosen.get(name, 0)) for name in ("coverage", "stability"))
        return Tree(tree.hierarchy, 0 if "links" in self.chosen else MIN_SCORE, *floors)


class TermEditForm(forms.Form):
    action = forms.ChoiceField(choices=TermEdit.Action)
    term = forms.CharField(max_length=MAX_NAME)
    concept = forms.CharField(max_length=MAX_NAME, required=False)


@require_safe
@cache_control(private=True, no_cache=True)
def tree_page(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    filters, typed = Filters(request.GET), request.GET.get("q", "").strip()[:MAX_NAME]
    context: dict[str, Any] = {"collection": collection, "filters": filters, "typed": typed}
    context |= {"kept": urlencode(filters.chosen), "formats": exports.FORMATS}
    try:
        tree = filters.apply(terms.require_tree(collection))
    except UserError as error:
        context["problem"] = error
    else:
        context |= _listing(request, collection, tree, typed)
        if "part" in request.GET:
            return render(request, "terms/nodes.html", context)
        if context["is_top"]:
            context["pictures"] = picture.pictures(
                tree, partial(pages.count_documents, collection, tree)
            )
    context["job"] = queue.active_job(collection)
    if access.can_manage(request.user):
        context["edits"] = collection.term_edits.all()
    return render(request, "terms/tree.html", context)


@require_safe
@cache_control(private=True, no_cache=True)
def term_page(request: HttpRequest, name: str, term: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    tree = _tree_or_404(collection)
    number = _find(tree, term)
    about = pages.TermPage(collection, tree, number)
    page = Paginator(tree.narrower(number), IN_VIEW).get_page(request.GET.get("page"))
    context = {"collection": collection, "about": about, "page": page}
    context |= {"narrower": about.narrower(page), "drawing": drawing.draw(tree, number)}
    try:
        context |= {"passages": about.passages(), "topics": about.topics()}
    except UserError as error:  # the rest of the page needs no index
        context["problem"] = error
    return render(request, "terms/term.html", context)


@require_safe
@cache_control(private=True, no_cache=True)
def export(request: HttpRequest, name: str, suffix: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    if suffix not in exports.FORMATS:
        raise Http404
    tree = Filters(request.GET).apply(_tree_or_404(collection))
    shares.reserve()
    base = request.build_absolute_uri(reverse("terms", args=[name]))
    _, media_type, write = exports.FORMATS[suffix]
    content = write(tree, lambda term: f"{base}{quote(term)}/" if term else base)
    return attachment(HttpResponse(content, media_type), f"{name}-terms.{suffix}")


@require_POST
@access.staff_only
def edit(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    form = TermEditForm(request.POST)
    try:
        if not form.is_valid():
            raise UserError(f"Give a term of up to {MAX_NAME} characters.")
        made = edits.edit(collection, **form.cleaned_data)
        messages.success(request, f"{made.get_action_display()}: {made}.")
    except UserError as error:
        messages.error(request, str(error))
    tree = terms.tree_of(collection)
    origin = tree.hierarchy.find(request.POST.get("origin", "")[:MAX_NAME]) if tree else None
    if tree is None or origin is None:
        return redirect("terms", name)
    return redirect("term", name, tree.hierarchy.names[origin])


@require_POST
@access.staff_only
def undo(request: HttpRequest, name: str, edit_id: int) -> HttpResponse:
    edits.undo(access.get_collection(request.user, name), edit_id)
    messages.success(request, "The change is undone.")
    return redirect("terms", name)


@require_POST
@access.staff_only
def build(request: HttpRequest, name: str) -> HttpResponse:
    queue.enqueue(access.get_collection(request.user, name), Job.Kind.TERMS)
    return redirect("terms", name)


def _listing(
    request: HttpRequest, collection: Collection, tree: Tree, typed: str
) -> dict[str, Any]:
    """List what was typed, the terms under one, the other branches, or else the top terms."""
    under, size = "", PAGE_SIZE
    if typed:
        shown = pages.search(tree, typed)
    elif "under" in request.GET:
        term = _find(tree, request.GET["under"])
        shown, under, size = tree.narrower(term), tree.hierarchy.names[term], IN_VIEW
    else:
        shown = tree.other_tops if "others" in request.GET else tree.roots
    page = Paginator(shown, size).get_page(request.GET.get("page"))
    return {
        "hierarchy": tree.hierarchy,
        "page": page,
        "nodes": pages.nodes(collection, tree, list(page), with_path=bool(typed)),
        "under": under,
        "is_top": shown is tree.roots,
        "others": len(tree.other_tops),
    }


def _tree_or_404(collection: Collection) -> Tree:
    tree = terms.tree_of(collection)
    if tree is None:
        raise Http404("This collection has no term tree.")
    return tree


def _find(tree: Tree, name: str) -> int:
    term = tree.hierarchy.find(name) if len(name) <= MAX_NAME else None
    if term is None:
        raise Http404("There is no such term.")
    return term


urlpatterns = [
    path("c/<name>/terms/", tree_page, name="terms"),
    path("c/<name>/terms.<suffix>", export, name="terms-export"),
    path("c/<name>/terms/<path:term>/", term_page, name="term"),
    path("c/<name>/term-edits/", edit, name="edit-terms"),
    path("c/<name>/term-edits/<int:edit_id>/undo/", undo, name="undo-term-edit"),
    path("c/<name>/build-terms/", build, name="build-terms"),
]
