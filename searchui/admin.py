"""Django's admin. Changes go through the services, so that the index follows them."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from searchui.jobs import queue
from searchui.models import Collection, Document
from searchui.models.jobs import Job
from searchui.views.manage_forms import SettingsForm

admin.site.site_header = admin.site.site_title = "Termgrove"


def _collections() -> Any:
    from searchui.loading import collections  # NumPy stays out of Django's start-up

    return collections


class _DeletesByService(admin.ModelAdmin):
    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """List only what was chosen. Django would fetch every row that depends on it."""
        names = list(map(str, objs))
        return names, {self.opts.verbose_name_plural: len(names)}, set(), []

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        """The admin's history would keep the titles."""
        return []

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        # The admin holds one transaction for the whole request; the services use many short ones.
        chosen = self.model.objects.filter(pk=obj.pk)
        transaction.on_commit(partial(self.delete_queryset, request, chosen))


class _ReadOnly(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Collection)
class CollectionAdmin(_DeletesByService):
    form = SettingsForm
    list_display = ["name", "title", "language", "access", "size"]
    list_filter = ["access"]
    search_fields = ["name", "title"]

    def save_model(self, request: HttpRequest, obj: Collection, form: Any, change: bool) -> None:
        if change:
            _collections().update(obj, **form.cleaned_data)
        else:
            obj.save()

    def delete_queryset(self, request: HttpRequest, queryset: Iterable[Collection]) -> None:
        for collection in queryset:
            _collections().delete(collection)


@admin.register(Document)
class DocumentAdmin(_ReadOnly, _DeletesByService):
    list_display = ["__str__", "record_id", "collection", "source"]
    list_filter = ["collection"]
    search_fields = ["title", "record_id__exact"]
    fields = [
        "collection",
        "source",
        "record_id",
        "title",
        "url",
        ("date", "date_precision"),
        "fields",
        "text",
    ]
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        return super().get_queryset(request).defer("text", "words")

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        for collection in Collection.objects.filter(pk__in=queryset.values("collection")):
            _collections().delete_documents(collection, queryset.filter(collection=collection))


@admin.register(Job)
class JobAdmin(_ReadOnly):
    list_display = ["__str__", "collection", "state", "created", "stage", "summary"]
    list_filter = ["state", "kind", "collection"]
    fields = ["collection", "state", "created", "finished", "stage", "files", "summary", "error"]
    ordering = ["-pk"]
    actions = ["cancel"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.action(description="Cancel the selected jobs")
    def cancel(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        for job in queryset:
            queue.cancel(job)
