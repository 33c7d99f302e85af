"""A collection's stored vectors as searches use them."""

from collections.abc import Sequence

import numpy as np
from django.db import connection

from clustering import Vectors
from clustering.embeddings import POWER, WEIGHT, unit
from searchui.models import Collection, Document
from searchui.models.embeddings import Embedder, Embedding
from searchui.models.rows import sql_list
from searchui.sources import retrieval

# With fewer vectors than this, results would be told apart by whether they have one yet.
MIN_COVERAGE = 0.8
# How many of the documents that share most words with one are compared with it by meaning.
CANDIDATES = 100

# One statement sees one model's vectors, whatever a job does meanwhile. The ORM would take longer
# to write it than the database takes to answer it.
_SELECT = f"""
    SELECT document.key, embedding.length, embedding.vector
    FROM {Document._meta.db_table} document
    JOIN {Embedding._meta.db_table} embedding
        ON embedding.document_id = document.id AND embedding.version = document.version
    WHERE document.collection_id = %s
        AND EXISTS (SELECT 1 FROM {Embedder._meta.db_table} WHERE collection_id = %s AND model = %s)
        AND document.key IN
"""


def vectors(collection: Collection, keys: Sequence[int]) -> Vectors | None:
    """Return a row for each key, for `clustering.cluster`, or None if too few are embedded."""
    if not (collection.model and keys):
        return None
    with connection.cursor() as cursor:
        parameters = [collection.pk, collection.pk, collection.model]
        cursor.execute(f"{_SELECT} ({sql_list(keys)})", parameters)
        rows = cursor.fetchall()
    if len(rows) < MIN_COVERAGE * len(keys):
        return None
    found, _, packed = zip(*rows, strict=True)
    stored, unknown = dict(zip(found, packed, strict=True)), bytes(len(packed[0]))
    values = np.frombuffer(b"".join([stored.get(key, unknown) for key in keys]), np.int8)
    return Vectors(unit(values.reshape(len(keys), -1)), WEIGHT, POWER)


def similar(collection: Collection, document: Document, n: int) -> list[int] | None:
    """Return the keys of the `n` documents nearest in meaning, or None without vectors."""
    if vectors(collection, [document.key]) is None:
        return None
    keys = retrieval.similar(collection, document, max(n, CANDIDATES))
    found = vectors(collection, [document.key, *keys])
    if found is None:
        return None
    nearness = found.values[1:] @ found.values[0]
    return [keys[at] for at in np.argsort(-nearness, kind="stable")[:n]]
