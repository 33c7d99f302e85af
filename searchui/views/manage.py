"""The staff's pages for a collection and its jobs, and the progress bar that its readers see."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import Group
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from searchui import terms
from searchui.accounts import access
from searchui.derived.vectors import embedder_of
from searchui.derived.vocabulary import vocabulary_of
from searchui.jobs import queue
from searchui.loading import collections
from searchui.models.jobs import Job
from searchui.topics.reading import topics_of
from searchui.views import manage_documents, manage_folders, manage_uploads
from searchui.views.manage_forms import NewCollectionForm, SettingsForm

NOTES_A_PAGE = 200
OF_STORED_DOCUMENTS = ("kept_words", "base_url", "downloads", "global_ids", "model")


def progress(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    job, stay = queue.active_job(collection), "stay" in request.GET
    awaits_topics = "topics" in request.GET
    if (job is None and not stay) or (awaits_topics and topics_of(collection)):
        return HttpResponseClientRefresh()
    context = {"collection": collection, "job": job, "stay": stay, "awaits_topics": awaits_topics}
    return render(request, "manage/progress.html", context)


@access.staff_only
def new_collection(request: HttpRequest) -> HttpResponse:
    form = _form(request, NewCollectionForm)
    if form.is_valid():
        return redirect("manage", collections.create(**form.cleaned_data).name)
    return render(request, "manage/new.html", {"form": form})


@access.staff_only
def settings(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name, outside=True)
    needs_none = collection.model or collection.is_outside
    offered = "" if needs_none else collections.default_model(collection.language)
    if offered and "use_model" in request.POST:
        collections.update(collection, model=offered)
        return redirect("manage-settings", collection.name)
    # The form changes its instance even when it is not valid, so it gets one of its own.
    form = _form(
        request, SettingsForm, instance=access.get_collection(request.user, name, outside=True)
    )
    if not (collection.field_types or collection.shown_fields):
        del form.fields["shown_fields"]
    for setting in OF_STORED_DOCUMENTS if collection.is_outside else ():
        del form.fields[setting]
    if form.is_valid():
        collections.update(collection, **form.cleaned_data)
        messages.success(request, "The settings are saved.")
        return redirect("manage-settings", collection.name)
    context = {
        "collection": collection,
        "form": form,
        "job": queue.active_job(collection),
        "last_job": collection.jobs.exclude(kind=Job.Kind.INDEX).last(),
        "offered_model": offered,
        "lacks_vectors": collection.model and collection.size and not embedder_of(collection),
        "muted": vocabulary.muted if (vocabulary := vocabulary_of(collection)) else [],
    }
    return render(request, "manage/settings.html", context)


@access.staff_only
def delete_collection(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name, outside=True)
    if request.POST.get("confirmation", "").strip() == collection.name:
        collections.delete(collection)
        messages.success(request, f"{collection} is deleted.")
        return redirect("home")
    return render(request, "manage/delete.html", {"collection": collection})


@access.staff_only
def job_report(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    job = get_object_or_404(collection.jobs, pk=pk)
    notes = Paginator(job.notes.order_by("-skipped", "pk"), NOTES_A_PAGE)
    context = {
        "collection": collection,
        "job": job,
        "page": notes.get_page(request.GET.get("page")),
    }
    return render(request, "manage/job.html", context)


@access.staff_only
@require_POST
def cancel_job(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    queue.cancel(get_object_or_404(collection.jobs, pk=pk))
    return redirect("job", name, pk)


@access.staff_only
@require_POST
def rebuild(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    terms.outdate_tree(collection)
    queue.enqueue(collection, Job.Kind.UPDATE, rebuild=True)
    return redirect("manage", name)


def _form(request: HttpRequest, kind: type[forms.ModelForm], **options: Any) -> forms.ModelForm:
    form = kind(request.POST if request.method == "POST" else None, label_suffix="", **options)
    if not Group.objects.exists():
        del form.fields["groups"]
    return form


urlpatterns = [
    path("new/", new_collection, name="new-collection"),
    path("c/<name>/progress/", progress, name="progress"),
    path("c/<name>/manage/", manage_uploads.overview, name="manage"),
    path("c/<name>/manage/upload/", manage_uploads.upload, name="upload"),
    path("c/<name>/manage/follow/", manage_folders.follow, name="follow"),
    path("c/<name>/manage/settings/", settings, name="manage-settings"),
    path("c/<name>/manage/rebuild/", rebuild, name="rebuild"),
    path("c/<name>/manage/delete/", delete_collection, name="delete-collection"),
    path("c/<name>/manage/jobs/<int:pk>/", job_report, name="job"),
    path("c/<name>/manage/jobs/<int:pk>/cancel/", cancel_job, name="cancel-job"),
    path("c/<name>/manage/documents/", manage_documents.listing, name="manage-documents"),
    path("c/<name>/manage/documents/delete/", manage_documents.delete, name="delete-documents"),
    path("c/<name>/manage/export.jsonl", manage_documents.export, name="export-collection"),
]
