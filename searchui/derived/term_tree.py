"""Build a collection's term tree and store it."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from django.db import transaction
from django.db.models.functions import Left

from clustering.embeddings import Model, ModelError
from clustering.text import Document, get_language
from hierarchy import Options, TooSmallError
from hierarchy.meanings import ModelEvidence
from hierarchy.pipeline import grow
from hierarchy.text import Text, read_text
from searchui.derived import vectors
from searchui.derived.stage import Stage
from searchui.derived.vocabulary import encode_phrases
from searchui.derived.words import analyzer_of
from searchui.jobs.progress import Progress, no_progress
from searchui.models import Collection
from searchui.models.documents import LEAD_LENGTH
from searchui.models.terms import TermTree

# A larger collection is sampled, and each document gets an equal share of the words.
MAX_DOCUMENTS = 150_000
MAX_WORDS, MAX_WORDS_OF_ONE = 6_000_000, 200_000
# Raise this when the same documents would get another tree: stored ones are then built again.
METHOD = 2
_CHARACTERS_A_WORD = 8
_BATCH = 500

NOT_BUILT = "The term tree has not been built yet."


def is_current(collection: Collection) -> bool:
    source = {"version": collection.version, "analyzer": _basis(collection)}
    return TermTree.objects.filter(collection=collection, complete=True, **source).exists()


def discard(collection: Collection) -> None:
    """Delete the tree, and keep its settings."""
    with transaction.atomic():
        unbuilt = {"complete": False, "problem": NOT_BUILT, "hierarchy": b""}
        if TermTree.objects.filter(collection=collection).update(**unbuilt):
            collection.revise()


def build_tree(collection: Collection, progress: Progress = no_progress) -> None:
    """Bring the tree up to date with the documents."""
    collection.refresh_from_db(fields=["version", "language", "model"])
    if is_current(collection):
        return
    old = TermTree.objects.filter(collection=collection).defer("hierarchy").first()
    version, analyzer = collection.version, _basis(collection)
    has_tree = old is not None and old.analyzer == analyzer and not old.problem
    options = Options(old.matrix_terms, old.rounds) if old else Options()
    source = {"version": version, "analyzer": analyzer}
    source |= {"matrix_terms": options.terms, "rounds": options.rounds}

    keys: list[int] = []
    text = _read(collection, keys, progress)
    try:
        for found in grow(text, options, progress, _embedding(collection, keys)):
            complete = found.rounds == options.rounds
            # A tested tree, though older, serves better than an untested one.
            if complete or not has_tree:
                links = found.links.copy()
                links["document"] = np.array([*keys, -1])[links["document"]]
                data = replace(found, links=links).dump()
                _store(collection, **source, complete=complete, hierarchy=data)
    except TooSmallError as error:
        _store(collection, **source, complete=True, problem=str(error))


def outdate_tree(
    collection: Collection, terms: int | None = None, rounds: int | None = None
) -> None:
    """Make the next `build_tree` start anew. Any setting given holds for all later builds."""
    unbuilt = {"matrix_terms": Options.terms, "rounds": Options.rounds, "problem": NOT_BUILT}
    changes = {"matrix_terms": terms, "rounds": rounds, "complete": False}
    changes = {field: value for field, value in changes.items() if value is not None}
    if not TermTree.objects.filter(collection=collection).update(**changes):
        _store(collection, version=0, analyzer="", **unbuilt | changes)


def _basis(collection: Collection) -> str:
    """Name what a tree is built with: the analyzer, the method, and the model's vectors."""
    embedder = vectors.embedder_of(collection)
    is_ready = embedder and embedder.version >= collection.version
    return f"{analyzer_of(collection)}/{METHOD}/{embedder.pk if embedder and is_ready else 0}"


def _embedding(collection: Collection, keys: list[int]) -> ModelEvidence | None:
    if not vectors.embedder_of(collection):
        return None
    try:
        Model(collection.model)
    except ModelError:  # the vectors' stage says why
        return None
    # They are held throughout the build, and as bytes take a quarter of the memory.
    return ModelEvidence(partial(encode_phrases, collection), vectors.as_stored(collection, keys))


def _read(collection: Collection, keys: list[int], progress: Progress) -> Text:
    """Read the documents, or a sample of them, noting the key of each in `keys`."""
    stored = collection.documents.order_by("key")
    wanted = np.fromiter(stored.values_list("key", flat=True).iterator(10_000), np.int64)
    if len(wanted) > MAX_DOCUMENTS:
        wanted = np.sort(np.random.default_rng(0).choice(wanted, MAX_DOCUMENTS, replace=False))
    limit = min(MAX_WORDS // max(len(wanted), 1), MAX_WORDS_OF_ONE)
    parts = Left("title", LEAD_LENGTH), Left("text", limit * _CHARACTERS_A_WORD)

    def documents(chosen: Sequence[int]) -> Iterator[Document]:
        for done in range(0, len(chosen), _BATCH):
            progress("Reading terms", done, len(chosen))
            batch = stored.filter(key__in=chosen[done : done + _BATCH])
            for key, title, body in batch.values_list("key", *parts):
                keys.append(key)
                yield Document(title, body)

    return read_text(documents(wanted.tolist()), get_language(collection.language), limit)


def _store(collection: Collection, **fields: object) -> None:
    blank = {"problem": "", "hierarchy": b"", "stamp": uuid.uuid4()}
    with transaction.atomic():
        collection.revise()
        TermTree.objects.filter(collection=collection).delete()
        TermTree.objects.create(collection=collection, **blank | fields)


STAGE = Stage("terms", is_current, build_tree, discard)
