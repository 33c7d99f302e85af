"""Give each of a collection's documents a vector. No web process does this."""

import logging
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from clustering.embeddings import DEFAULT_MODEL, DOWNLOAD_NOTICE, Model, ModelError, is_downloaded
from clustering.text import Analysis
from clustering.vocabulary.distilling import distil
from searchui.derived import words
from searchui.derived.stage import Stage, give_way
from searchui.derived.vectors import put_out_of_use, table_of, to_signed_bytes
from searchui.errors import UserError
from searchui.jobs.progress import Progress, no_progress
from searchui.models import Collection
from searchui.models.embeddings import Embedder, Embedding

logger = logging.getLogger(__name__)

# A few seconds' work: that much is lost to a kill, and a cancel waits for it.
BATCH, TABLE_BATCH, DELETE_BATCH = 128, 4000, 5000
# The default model runs on every document while that takes about three minutes of one core:
# 17,000 abstracts or 80,000 short questions. A larger collection gets a table from half as many.
MAX_WORK = 2_000_000
_READ_WORDS, _CALL_WORDS = 100, 15  # the work is the words that it reads, and so many more a text
_PROBE = 500  # documents that show how long they are

_Encode = Callable[[Analysis], np.ndarray]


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
    is_default = collection.model == DEFAULT_MODEL
    try:
        if is_default and not is_downloaded():
            logger.info(DOWNLOAD_NOTICE)
        progress("Fetching the model", 0, 0)
        model = Model(collection.model, lambda done, total: progress("Downloading", done, total))
        embedder = _adopt(collection, model, progress)
        _catch_up(collection, embedder, _encoder(collection, embedder, model), progress)
    except ModelError as error:
        message = f"{error}\nThe collection works without the model meanwhile."
        if not is_default:
            raise UserError(message) from error
        logger.warning("%s The next load tries again.", message)  # nobody asked for it by name


def _catch_up(
    collection: Collection, embedder: Embedder, encode: _Encode | None, progress: Progress
) -> None:
    version, size = collection.version, TABLE_BATCH if embedder.table_size else BATCH
    current = Embedding.objects.filter(pk=OuterRef("pk"), version=OuterRef("version"))
    stale = collection.documents.filter(~Exists(current), version__gt=embedder.version)
    pending = array("q", stale.values_list("key", flat=True).iterator())
    for start in range(0, len(pending), size):
        progress("Embedding the documents", start, len(pending))
        if start:
            give_way()
        if not (encode and _embed(collection, embedder, encode, pending[start : start + size])):
            return
    with _holding(embedder) as row:
        if row.filter(version__lt=version).update(version=version):
            collection.revise()


def _adopt(collection: Collection, model: Model, progress: Progress) -> Embedder:
    """Make `model` the source of the collection's vectors, deleting those of any other."""
    known = Embedder.objects.filter(collection=collection, fingerprint=model.fingerprint)
    fitted_at = known.values_list("table_size", flat=True).first()
    # A table is fitted again when the collection has doubled, as it may then have other words.
    is_outgrown = model.name == DEFAULT_MODEL and collection.size >= 2 * (fitted_at or 0)
    table = _fit_table(collection, model, progress) if is_outgrown else b""
    if fitted_at is None or table:
        model.encode([words.lead_of("", "")])  # one that cannot run must not cost the old vectors
        _discard(collection, progress)
        size = collection.size if table else 0
        Embedder.objects.create(
            collection=collection, fingerprint=model.fingerprint, table=table, table_size=size
        )
    with transaction.atomic():
        if known.exclude(model=model.name).update(model=model.name):
            collection.revise()
    return known.get()


def _fit_table(collection: Collection, model: Model, progress: Progress) -> bytes:
    """Return word vectors that imitate the model, or none if it can read every document."""
    if collection.size * (_READ_WORDS + _CALL_WORDS) <= MAX_WORK:
        return b""
    keys = words.shuffled_keys(collection).tolist()
    lengths = np.diff(words.read(collection, keys[:_PROBE])[1].bounds)
    affordable = MAX_WORK / (lengths.clip(max=_READ_WORDS).mean() + _CALL_WORDS)
    if collection.size <= affordable:
        return b""
    _, sample = words.read(collection, keys[: int(affordable / 2)])
    found = []
    for start in range(0, len(sample), BATCH):
        progress("Embedding a sample", start, len(sample))
        found.append(model.encode(sample.documents[start : start + BATCH]))
    return distil(sample, np.vstack(found)).dump()


def _encoder(collection: Collection, embedder: Embedder, model: Model) -> _Encode | None:
    if not embedder.table_size:
        return lambda leads: model.encode(leads.documents)
    table = table_of(collection, embedder)
    return table.place if table else None


def _discard(collection: Collection, progress: Progress = no_progress) -> None:
    """Put the vectors out of use at once, then delete them in short transactions."""
    if not put_out_of_use(collection):
        return
    embedded = collection.documents.filter(embedding__isnull=False)
    ids = array("q", embedded.values_list("pk", flat=True).iterator())
    for start in range(0, len(ids), DELETE_BATCH):
        progress("Deleting the old vectors", start, len(ids))
        Embedding.objects.filter(pk__in=ids[start : start + DELETE_BATCH]).delete()
    Embedder.objects.filter(collection=collection).delete()


def _embed(
    collection: Collection, embedder: Embedder, encode: _Encode, keys: Sequence[int]
) -> bool:
    """Store some documents' vectors. Returns False if the collection has left this model."""
    rows, leads = words.read(collection, keys, "id", "version")
    found = zip(rows, to_signed_bytes(encode(leads)), strict=True)
    with _holding(embedder) as in_use:
        if not in_use.exists():
            return False
        remaining = set(collection.documents.filter(key__in=keys).values_list("pk", flat=True))
        Embedding.objects.bulk_create(
            [
                Embedding(document_id=row.id, version=row.version, vector=vector.tobytes())
                for row, vector in found
                if row.id in remaining
            ],
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=["version", "vector"],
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


# A vector goes with its document, and neither it nor the table quotes anything.
STAGE = Stage("vectors", is_current, update, _discard, forget=lambda collection: None)
