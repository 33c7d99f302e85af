"""The staff's steps on topics, their history, and finding topics afresh."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from searchui.accounts import access
from searchui.errors import UserError
from searchui.jobs import queue
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.models.topics import TopicEdit, TopicSet
from searchui.topics import afresh, edits
from searchui.topics.reading import require_topics, topics_of

Action = TopicEdit.Action

_DRAFT_STEPS = {
    "find": (afresh.request, ""),
    "adopt": (afresh.adopt, "The fresh topics are in place."),
    "drop": (afresh.drop_draft, "The topics stay as they are."),
    "undo": (afresh.go_back, "The former topics are back."),
}


class TopicEditForm(forms.Form):
    action = forms.ChoiceField(choices=Action)
    topic = forms.IntegerField(required=False)
    into = forms.IntegerField(required=False)
    name = forms.CharField(required=False)
    description = forms.CharField(required=False)

    def keys(self) -> list[int]:
        """A ticked document sends its key, and a category all of its keys in one value."""
        sent = " ".join(self.data.getlist("key")).split()  # type: ignore[attr-defined]
        return [int(key) for key in sent if key.isdecimal() and len(key) < 19]

    def chosen(self, name: str) -> int:
        if (id_ := self.cleaned_data[name]) is None:
            raise UserError("Choose a topic.")
        return id_

    def carry_out(self, collection: Collection) -> TopicEdit:
        if not self.is_valid():
            raise UserError("The form has a bad value. Load the page again.")
        given = self.cleaned_data
        match given["action"]:
            case Action.MAKE:
                return edits.make(collection, given["name"], self.keys(), given["description"])
            case Action.MOVE:
                return edits.move(collection, self.keys(), self.chosen("into"))
            case Action.RENAME:
                return edits.rename(collection, self.chosen("topic"), given["name"])
            case Action.MERGE:
                return edits.merge(collection, self.chosen("topic"), self.chosen("into"))
        plain = {Action.SPLIT: edits.split, Action.LIFT: edits.lift, Action.HIDE: edits.hide}
        return plain[given["action"]](collection, self.chosen("topic"))


@require_safe
@access.staff_only
@never_cache
def steps_page(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    if (topics := topics_of(collection)) is None:
        return redirect(collection)
    stored = {each.role: each for each in collection.topic_sets.defer("nodes", "places")}
    context = {
        "collection": collection,
        "job": queue.active_job(collection),
        "steps": edits.history(collection),
        "current": stored.get(TopicSet.Role.CURRENT),
        "has_former": TopicSet.Role.FORMER in stored,
        "outgrown": afresh.outgrown(collection, topics),
        "wanted": afresh.is_wanted(collection),
        "preview": afresh.preview(collection),
        "size": len(topics.keys),
    }
    return render(request, "topics/steps.html", context)


@require_POST
@access.staff_only
def edit(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    before = require_topics(collection)
    try:
        made = TopicEditForm(request.POST).carry_out(collection)
    except UserError as error:
        messages.error(request, str(error))
        return _back(request, collection)
    # Every page that a step leads to has the form of templates/topics/ticked.html.
    offer = '{}. <button class="link" form="ticked" formaction="{}">Undo</button>'
    address = reverse("undo-topic-step", args=[name, made.pk])
    messages.success(request, format_html(offer, edits.step_of(made).summary, address))
    if made.action == Action.MOVE:
        return _back(request, collection)
    # A topic that was split or hidden is gone, and the one above it shows the result.
    after, was = require_topics(collection), before.find(made.topic)
    for id_ in reversed([*(topic.id for topic in (was.path[:-1] if was else ())), made.topic]):
        if after.find(id_):
            return redirect("topic", name, id_)
    return redirect(collection)


@require_POST
@access.staff_only
def undo(request: HttpRequest, name: str, edit_id: int) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    made = collection.topic_edits.filter(pk=edit_id, action=Action.MAKE).first()
    edits.undo(collection, edit_id)
    messages.success(request, "The step is undone.")
    if made and f"/topics/{made.topic}/" in request.headers.get("Referer", ""):
        return redirect(collection)
    return _back(request, collection)


@require_POST
@access.staff_only
def draft(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    if (step := request.POST.get("step")) not in _DRAFT_STEPS:
        raise Http404
    carry_out, message = _DRAFT_STEPS[step]
    carry_out(collection)
    if step != "drop":
        queue.enqueue(collection, Job.Kind.UPDATE)
    if message:
        messages.success(request, message)
    return redirect("topic-steps", name)


def _back(request: HttpRequest, collection: Collection) -> HttpResponse:
    """htmx changes the address under a form, so only the browser knows where that was."""
    origin = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(origin, request.get_host())
    return redirect(origin if is_ours and "/" in origin else collection)


urlpatterns = [
    path("c/<name>/topic-steps/", steps_page, name="topic-steps"),
    path("c/<name>/topic-steps/new/", edit, name="edit-topics"),
    path("c/<name>/topic-steps/<int:edit_id>/undo/", undo, name="undo-topic-step"),
    path("c/<name>/topic-draft/", draft, name="topic-draft"),
]
