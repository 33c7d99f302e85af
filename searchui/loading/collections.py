"""Create, change and delete collections, so that what is derived from them follows."""

import json
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from django.conf import settings as site
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from clustering.embeddings import DEFAULT_MODEL
from clustering.text import UnknownLanguageError, get_language
from searchui.derived import indexing, stages
from searchui.errors import Unavailable, UserError
from searchui.ingest import iso_date
from searchui.jobs import queue
from searchui.loading import storing
from searchui.models import Collection, Document
from searchui.models.jobs import Job
from searchui.operations import scrubbing

EXPORT_BATCH = 200


def create(name: str, **settings: Any) -> Collection:
    """Create a collection. `settings` are its fields, `groups` included."""
    collection = Collection(name=name)
    _save(collection, settings)
    return collection


def update(collection: Collection, **settings: Any) -> Collection:
    """Change the given settings, and queue the work that a new language or model calls for."""
    collection.refresh_from_db()
    language, model = collection.language, collection.model
    with transaction.atomic():
        _save(collection, settings)
        if collection.size and (collection.language, collection.model) != (language, model):
            queue.enqueue(collection, Job.Kind.UPDATE)
    return collection


def default_model(language: str) -> str:
    """Return the model that a new collection in this language gets, if any."""
    return _model_named(site.MODEL or DEFAULT_MODEL) if language == "en" else ""


def delete(collection: Collection) -> None:
    """Delete a collection in short transactions. If this is cut short, the rest stays usable."""
    for job in collection.jobs.filter(state__in=Job.ACTIVE):
        queue.cancel(job)
    storing.delete_documents(collection, _keys(collection.documents.all()))
    indexing.drop(collection)  # first, so that a failure leaves something to delete again
    scrubbing.request()
    Collection.objects.filter(pk=collection.pk).delete()
    stages.discard(collection)  # a search may have made an empty index meanwhile


def delete_documents(
    collection: Collection, documents: QuerySet[Document], only_from: Iterable[int] = ()
) -> int:
    """Delete as `storing.delete_documents` does, and have the stages follow."""
    if deleted := storing.delete_documents(collection, _keys(documents), only_from):
        queue.enqueue(collection, Job.Kind.UPDATE)
        if not collection.jobs.filter(state=Job.State.RUNNING).exists():
            with suppress(Unavailable):  # the job catches up
                indexing.sync(collection)
    return deleted


def export(collection: Collection) -> Iterator[bytes]:
    """Yield the documents as JSON Lines that `load` reads back."""
    columns = ("key", "record_id", "title", "text", "url", "date", "date_precision", "fields")
    rows, last = collection.documents.order_by("key").values(*columns), 0
    while batch := list(rows.filter(key__gt=last)[:EXPORT_BATCH]):
        lines = []
        for row in batch:
            last = row.pop("key")
            row["date"] = iso_date(row["date"], row.pop("date_precision"))
            record = {"id": row.pop("record_id"), **row}
            lines.append(json.dumps(record, ensure_ascii=False) + "\n")
        yield "".join(lines).encode()


def _keys(documents: QuerySet[Document]) -> Iterable[int]:
    """Read them all first, at eight bytes each: SQLite cannot write while it is reading."""
    return array("q", documents.order_by("key").values_list("key", flat=True).iterator())


def _model_named(name: str) -> str:
    return "" if name.lower() == "none" else name


def _save(collection: Collection, settings: dict[str, Any]) -> None:
    groups: Iterable[Any] | None = settings.pop("groups", None)
    model, default = collection.model, default_model(collection.language)
    is_chosen = "model" in settings and (not collection.pk or settings["model"] != model)
    for name, value in settings.items():
        setattr(collection, Collection._meta.get_field(name).name, value)
    try:
        collection.language = get_language(collection.language).code
        # The default follows the language, which an upload may only now have shown.
        if not is_chosen and (
            not collection.pk or (model == default and (model or not collection.size))
        ):
            collection.model = default_model(collection.language)
        collection.model = _model_named(collection.model)
        collection.clean_fields(exclude=["field_types"])
        with transaction.atomic():
            collection.save()
            if groups is not None:
                collection.groups.set(groups)
    except UnknownLanguageError as error:
        raise UserError(str(error)) from error
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise UserError(f"The collection's {name} is not valid. {messages[0]}") from error
    except IntegrityError as error:
        rival = Collection.objects.filter(name__iexact=collection.name).first() or collection
        raise UserError(f"There is already a collection {rival.name!r}.") from error
