"""Read a collection's vectors, which the stage in `embedding` writes."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from django.db import connection, transaction

from clustering.embeddings import DEFAULT_MODEL, is_downloaded, open_model, unit
from clustering.meaning.minilm import DIMENSIONS
from clustering.text import Analysis, Document
from clustering.vocabulary.word_vectors import WordVectors
from searchui import models
from searchui.derived.stage import healing
from searchui.models import Collection
from searchui.models.embeddings import Embedder, Embedding
from searchui.models.rows import sql_list

# With fewer vectors than this, results would be told apart by whether they have one yet.
MIN_COVERAGE = 0.8
BATCH = 10_000

# One statement sees one model's vectors, whatever a job does meanwhile. The ORM would take longer
# to write it than the database takes to answer it.
_SELECT = f"""
    SELECT document.key, embedding.vector
    FROM {models.Document._meta.db_table} document
    JOIN {Embedding._meta.db_table} embedding
        ON embedding.document_id = document.id AND embedding.version = document.version
    WHERE document.collection_id = %s
        AND EXISTS (SELECT 1 FROM {Embedder._meta.db_table} WHERE collection_id = %s AND model = %s)
"""


def embedder_of(collection: Collection) -> Embedder | None:
    """Return the source of the vectors in use. Its `pk` changes when they are all replaced."""
    if not collection.model:
        return None
    in_use = Embedder.objects.filter(collection=collection, model=collection.model)
    return in_use.defer("table").first()


def of_documents(collection: Collection, keys: Sequence[int]) -> np.ndarray | None:
    """Return a unit vector for each key, or zeros, or None if too few of them are embedded."""
    stored = as_stored(collection, keys)
    return None if stored is None else unit(stored)


def as_stored(collection: Collection, keys: Sequence[int]) -> np.ndarray | None:
    """Return the same as `of_documents`, but as signed bytes of any length."""
    if not (collection.model and len(keys)):
        return None
    stored = dict(_select(collection, f"AND document.key IN ({sql_list(keys)})"))
    if len(stored) < MIN_COVERAGE * len(keys) or not _are_whole(collection, stored.values()):
        return None
    unknown = bytes(len(next(iter(stored.values()))))
    return _from_bytes([stored.get(key, unknown) for key in keys])


def in_batches(collection: Collection) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield all the keys that have a vector, rising, with those as signed bytes of any length."""
    last = 0
    while rows := _select(collection, f"AND document.key > {last:d} ORDER BY 1 LIMIT {BATCH}"):
        keys, packed = zip(*rows, strict=True)
        if not _are_whole(collection, packed):
            return
        yield np.array(keys), _from_bytes(packed)
        last = keys[-1]


def of_query(collection: Collection, text: str) -> np.ndarray | None:
    """Return the unit vector of a reader's words. A web process runs only the default model."""
    if collection.model != DEFAULT_MODEL or not is_downloaded():
        return None
    return open_model(DEFAULT_MODEL).encode([Document("", text)])[0]


def of_texts(collection: Collection, leads: Analysis) -> np.ndarray | None:
    """Return the vectors that other texts would have in the collection. Raises ModelError."""
    if not (embedder := embedder_of(collection)):
        return None
    if embedder.table_size:
        if not (table := table_of(collection, embedder)):
            return None
        found = table.place(leads)
    else:
        found = open_model(collection.model).encode(leads.documents)
    return unit(to_signed_bytes(found))


def table_of(collection: Collection, embedder: Embedder) -> WordVectors | None:
    """Return the embedder's table of words, or None if it is damaged."""
    with healing(collection, put_out_of_use):
        return WordVectors.load(bytes(embedder.table))
    return None


def put_out_of_use(collection: Collection) -> bool:
    """Have the stage replace every vector, and say whether there were any."""
    with transaction.atomic():
        found = Embedder.objects.filter(collection=collection).update(model="", fingerprint="")
        if found:
            collection.revise()
    return bool(found)


def to_signed_bytes(vectors: np.ndarray) -> np.ndarray:
    """Round vectors as they are stored."""
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    return np.rint(vectors * (127 / largest)).astype(np.int8)


def _select(collection: Collection, condition: str) -> list[tuple[int, bytes]]:
    with connection.cursor() as cursor:
        cursor.execute(f"{_SELECT} {condition}", [collection.pk, collection.pk, collection.model])
        return cursor.fetchall()


def _are_whole(collection: Collection, packed: Iterable[bytes]) -> bool:
    with healing(collection, put_out_of_use):
        [size] = set(map(len, packed))
        if not size or (collection.model == DEFAULT_MODEL and size != DIMENSIONS):
            raise ValueError(f"A vector has {size} bytes.")
        return True
    return False


def _from_bytes(packed: Sequence[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1)
