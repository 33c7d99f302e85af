"""Embed a collection's documents. Only jobs do this, so no web process loads PyTorch."""

from array import array
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Left

from clustering.embeddings import Model, ModelError
from searchui.derived.stage import Stage, give_way
from searchui.derived.words import lead_of
from searchui.errors import UserError
from searchui.jobs.progress import Progress, no_progress
from searchui.models import Collection, Document
from searchui.models.documents import LEAD_LENGTH
from searchui.models.embeddings import Embedder, Embedding

# A few seconds' work: that much is lost to a kill, and a cancel waits for it.
BATCH = 128
DELETE_BATCH = 5000


def is_current(collection: Collection) -> bool:
    embedder = Embedder.objects.filter(collection=collection)
    if not collection.model:
        return not embedder.exists()
    done = embedder.filter(model=collection.model, version__gte=collection.version)
    return not collection.size or done.exists()


def update(collection: Collection, progress: Progress = no_progress) -> None:
    """Embed the documents that are new or changed."""
    if not collection.model:
        _discard(collection, progress)
        return
    try:
        progress("Fetching the model", 0, 0)
        model = Model(collection.model)
        _catch_up(collection, model, _adopt(collection, model, progress), progress)
    except ModelError as error:
        raise UserError(f"{error}\nThe collection works without the model meanwhile.") from error


def _catch_up(collection: Collection, model: Model, embedder: Embedder, progress: Progress) -> None:
    version = collection.version
    current = Embedding.objects.filter(pk=OuterRef("pk"), version=OuterRef("version"))
    pending = _ids(collection.documents.filter(~Exists(current), version__gt=embedder.version))
    for start in range(0, len(pending), BATCH):
        progress("Embedding the documents", start, len(pending))
        if start:
            give_way()
        if not _embed(embedder, model, pending[start : start + BATCH]):
            return
    with _holding(embedder) as row:
        if row.filter(version__lt=version).update(version=version):
            collection.revise()


def _adopt(collection: Collection, model: Model, progress: Progress) -> Embedder:
    """Make `model` the source of the collection's vectors, deleting those of any other."""
    known = Embedder.objects.filter(collection=collection, fingerprint=model.fingerprint)
    if not known.exists():
        model.encode([lead_of("", "")])  # one that cannot run must not cost the old vectors
        _discard(collection, progress)
        Embedder.objects.create(collection=collection, fingerprint=model.fingerprint)
    with transaction.atomic():
        if known.exclude(model=model.name).update(model=model.name):
            collection.revise()
    return known.get()


def _discard(collection: Collection, progress: Progress = no_progress) -> None:
    """Put the vectors out of use at once, then delete them in short transactions."""
    embedder = Embedder.objects.filter(collection=collection)
    with transaction.atomic():
        if not embedder.update(model="", fingerprint=""):
            return
        collection.revise()
    ids = _ids(collection.documents.filter(embedding__isnull=False))
    for start in range(0, len(ids), DELETE_BATCH):
        progress("Deleting the old vectors", start, len(ids))
        Embedding.objects.filter(pk__in=ids[start : start + DELETE_BATCH]).delete()
    embedder.delete()


def _ids(documents: QuerySet[Document]) -> "array[int]":
    return array("q", documents.values_list("pk", flat=True).iterator())


def _embed(embedder: Embedder, model: Model, ids: "array[int]") -> bool:
    """Store some documents' vectors. Returns False if the collection has left this model."""
    documents = Document.objects.filter(pk__in=ids)
    rows = list(documents.values_list("pk", "version", "title", Left("text", LEAD_LENGTH)))
    leads = [lead_of(title, text) for _, _, title, text in rows]
    made = [
        Embedding(document_id=pk, version=version, length=len(lead.whole()), vector=vector)
        for (pk, version, _, _), lead, vector in zip(
            rows, leads, _to_bytes(model.encode(leads)), strict=True
        )
    ]
    with _holding(embedder) as row:
        if not row.exists():
            return False
        remaining = set(documents.values_list("pk", flat=True))
        Embedding.objects.bulk_create(
            [embedding for embedding in made if embedding.pk in remaining],
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=["version", "length", "vector"],
        )
    return True


@contextmanager
def _holding(embedder: Embedder) -> Iterator[QuerySet[Embedder]]:
    """Keep documents from being deleted. Yields the embedder's row, if it is still in use."""
    with transaction.atomic():
        collection = Collection.objects.filter(pk=embedder.collection_id)
        list(collection.select_for_update(no_key=True).only("pk"))
        yield Embedder.objects.filter(
            pk=embedder.pk, fingerprint=embedder.fingerprint, model=F("collection__model")
        )


def _to_bytes(vectors: np.ndarray) -> list[bytes]:
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    return [row.tobytes() for row in np.rint(vectors * (127 / largest)).astype(np.int8)]


# A vector goes with its document, and quotes nothing.
STAGE = Stage("vectors", is_current, update, _discard, forget=lambda collection: None)
