"""The analysis that is stored with each document, so that a search need not tokenise."""

import zlib
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Left

import clustering
from clustering.text import ANALYZER_VERSION, Analysis, analyze, get_language
from clustering.text.analysis import WORD
from searchui.derived.stage import Stage, healing
from searchui.jobs.progress import Progress
from searchui.models import Collection, Document
from searchui.models.documents import LEAD_LENGTH
from searchui.models.rows import read_rows

BATCH = 1000


def analyzer_of(collection: Collection) -> str:
    """Return the `Document.analyzer` of words that are up to date."""
    return f"{collection.language}/{ANALYZER_VERSION}"


def lead_of(title: str, text: str) -> clustering.Document:
    """Return the part of a document that is categorised."""
    return clustering.Document(title[:LEAD_LENGTH], text[:LEAD_LENGTH])


def dump(collection: Collection, texts: Sequence[tuple[str, str]]) -> list[bytes]:
    """Return the `Document.words` of each title and text."""
    leads = [lead_of(title, text) for title, text in texts]
    return analyze(leads, get_language(collection.language)).dump() if leads else []


def read(collection: Collection, keys: Sequence[int], *columns: str) -> tuple[list[Any], Analysis]:
    """Return the rows of `read_rows`, and the analysis of their leads."""
    columns = (*columns, "title", "words", "analyzer")
    rows = read_rows(collection, keys, *columns, text_length=LEAD_LENGTH)
    leads = [lead_of(row.title, row.text) for row in rows]
    language = get_language(collection.language)
    # After a change of language or an upgrade, a job takes a while to redo the stored words.
    if {row.analyzer for row in rows} == {analyzer_of(collection)}:
        with healing(collection, partial(discard, keys=keys)):
            if any(len(row.words) % WORD.itemsize for row in rows):
                raise ValueError("A document's words are cut short.")
            return rows, Analysis.load(leads, language, [row.words for row in rows])
    return rows, analyze(leads, language)


def shuffled_keys(collection: Collection) -> np.ndarray:
    """Return every key, in an order that follows from the ids and not from the order of loading."""
    rows = collection.documents.values_list("key", "record_id").iterator(10_000)
    pairs = np.fromiter(((key, zlib.crc32(id_.encode())) for key, id_ in rows), (np.int64, 2))
    return pairs[np.lexsort(pairs.T), 0]


def stale(collection: Collection) -> QuerySet[Document]:
    """Return the documents whose words are of another language or analyzer."""
    current = analyzer_of(collection)
    # Two ranges can be read from the index, where "not equal" would scan the collection.
    before = Q(collection=collection, analyzer__lt=current)
    return Document.objects.filter(before | Q(collection=collection, analyzer__gt=current))


def is_current(collection: Collection) -> bool:
    return not stale(collection).exists()


def discard(collection: Collection, keys: Sequence[int] | None = None) -> None:
    chosen = collection.documents if keys is None else collection.documents.filter(key__in=keys)
    chosen.update(analyzer="")


def refresh(collection: Collection, progress: Progress) -> None:
    """Analyse again every document whose words are out of date."""
    total, done, current = stale(collection).count(), 0, analyzer_of(collection)
    leads = stale(collection).values_list("pk", "version", "title", Left("text", LEAD_LENGTH))
    # A document that was replaced meanwhile has a new version, and words of its own.
    update = (
        f"UPDATE {Document._meta.db_table} SET words = %s, analyzer = %s "
        "WHERE id = %s AND version = %s"
    )
    while rows := list(leads[:BATCH]):
        progress("Analysing the words", min(done, total), total)
        words = dump(collection, [row[2:] for row in rows])
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(
                update, [(new, current, *row[:2]) for new, row in zip(words, rows, strict=True)]
            )
        done += len(rows)


STAGE = Stage("words", is_current, refresh, discard, urgent=True)
