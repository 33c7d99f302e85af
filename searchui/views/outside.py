"""The staff's pages for outside collections. Only a superuser says where the site may call."""

from copy import copy
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.text import slugify
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from searchui.accounts import access
from searchui.errors import UserError
from searchui.ingest import Columns
from searchui.ingest.previews import SHOWN
from searchui.jobs import queue
from searchui.models import Collection
from searchui.models.connections import Connection
from searchui.models.jobs import Job
from searchui.sources.outside import connecting, keeping
from searchui.sources.outside.kinds import KINDS
from searchui.views.manage_forms import NewCollectionForm
from searchui.views.outside_forms import KeepForm, RolesForm, SourceForm

KEPT_SHOWN = 20


@sensitive_post_parameters()
@access.staff_only
def connect(request: HttpRequest) -> HttpResponse:
    _require_superuser(request)
    data, connection = request.POST if request.method == "POST" else None, Connection()
    source, about = SourceForm(data, connection), NewCollectionForm(data, label_suffix="")
    if not Group.objects.exists():
        del about.fields["groups"]
    is_valid = all([source.is_valid(), about.is_valid()])
    if is_valid and (collection := _connected(source, connection, **about.cleaned_data)):
        return redirect("manage-source", collection.name)
    return render(request, "outside/connect.html", {"source": source, "about": about})


@sensitive_post_parameters()
@access.staff_only
def source(request: HttpRequest, name: str) -> HttpResponse:
    collection = _outside(request, name)
    connection, query = collection.connection, request.GET.get("q", "").strip()
    if request.method == "POST":
        _require_superuser(request)
    form = SourceForm(request.POST if "address" in request.POST else None, connection)
    if form.is_valid() and _connected(form, copy(connection), name=name):
        messages.success(request, "The source answers, and is saved.")
        return redirect("manage-source", name)

    kept = Job.objects.filter(kind=Job.Kind.KEEP, options__from=collection.uid.hex)
    context: dict[str, Any] = {"collection": collection, "source": form, "query": query}
    context["kept"] = kept.select_related("collection").order_by("-pk")[:KEPT_SHOWN]
    if form.is_bound:  # one wait for a source is enough
        return render(request, "outside/source.html", context)
    try:
        sample = connecting.take_sample(connection, query)
        context["records"] = connecting.records_of(connection, sample)[:SHOWN]
        if names := connecting.fit(copy(connection), sample, Columns()):
            data = request.POST if "columns" in request.POST else None
            context["roles"] = roles = RolesForm(data, connection, names)
            if roles.is_valid():
                connection.left_out = roles.cleaned_data["left_out"]
                sample = connecting.take_sample(connection, query)  # now with other columns
                connecting.fit(connection, sample, roles.columns())
                connecting.save(name, connection, sample)
                messages.success(request, "The columns are saved.")
                return redirect(request.get_full_path())
    except UserError as error:
        context["problem"] = error
    return render(request, "outside/source.html", context)


@access.staff_only
def keep(request: HttpRequest, name: str) -> HttpResponse:
    collection, query = _outside(request, name), request.GET.get("q", "").strip()
    form = KeepForm(
        request.POST if request.method == "POST" else None,
        KINDS[collection.connection.kind].most_kept,
        q=query,
        into=slugify(f"{name} {query or 'kept'}")[:50].rstrip("-"),
    )
    if form.is_valid():
        asked = form.cleaned_data
        try:
            job = keeping.enqueue(collection, asked["q"], asked["into"], asked["limit"])
            return redirect("job", job.collection.name, job.pk)
        except UserError as error:
            form.add_error(None, str(error))
    return render(request, "outside/keep.html", {"collection": collection, "form": form})


@access.staff_only
@require_POST
def keep_again(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    job = get_object_or_404(collection.jobs, pk=pk, kind=Job.Kind.KEEP)
    return redirect("job", name, queue.enqueue(collection, job.kind, **job.options).pk)


def _connected(form: SourceForm, connection: Connection, **settings: Any) -> Collection | None:
    """Save the source if a test search succeeds, and otherwise put the reason in the form."""
    try:
        connecting.point(connection, *form.source())
        sample = connecting.take_sample(connection)
        connecting.fit(connection, sample, Columns())
        return connecting.save(settings.pop("name"), connection, sample, **settings)
    except UserError as error:
        form.add_error(None, f"{error} Nothing was saved. Type any password or key again.")
        return None


def _outside(request: HttpRequest, name: str) -> Collection:
    collection = access.get_collection(request.user, name, outside=True)
    if not collection.is_outside:
        raise Http404("This collection holds its own documents.")
    return collection


def _require_superuser(request: HttpRequest) -> None:
    if not request.user.is_superuser:
        raise PermissionDenied


urlpatterns = [
    path("connect/", connect, name="connect"),
    path("c/<name>/manage/source/", source, name="manage-source"),
    path("c/<name>/manage/keep/", keep, name="keep"),
    path("c/<name>/manage/jobs/<int:pk>/again/", keep_again, name="keep-again"),
]
