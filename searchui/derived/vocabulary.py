"""Learn a collection's vocabulary: its stop labels, its concepts and the phrases of its labels."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
from django.db import transaction

from clustering import Vocabulary, learn_vocabulary
from clustering.embeddings import Model, ModelError
from clustering.text import get_language
from searchui.derived import vectors, words
from searchui.derived.stage import Stage, healing
from searchui.jobs.progress import Progress, no_progress
from searchui.models import Collection
from searchui.models.embeddings import StoredVocabulary
from searchui.operations import memory

# The sample that it is learnt from. A word that is rarer than these show needs no judging.
MAX_DOCUMENTS, MAX_WORDS = 60_000, 2_000_000
_PROBE = 500  # documents that show how long they are
_KEPT = 4  # vocabularies in a process's memory, at up to 30 MB each
STEP = "Learning the vocabulary"


def vocabulary_of(collection: Collection) -> Vocabulary | None:
    """Return the vocabulary with the words that staff keep, or None while there is none.

    It has phrases only if they are in the space of the collection's vectors.
    """
    state = _state(collection, collection.uid, collection.revision)
    with healing(collection, discard):
        return state and _load(*state, collection.kept_word_list, collection.language)
    return None


def encode_phrases(collection: Collection, phrases: Sequence[str]) -> np.ndarray:
    """Embed phrases, but for those whose vectors the vocabulary has. Raises ModelError."""
    book = (vocabulary := vocabulary_of(collection)) and vocabulary.phrasebook
    known = dict(zip(book.texts, book.vectors, strict=True)) if book else {}
    new = [phrase for phrase in phrases if phrase not in known]
    known |= zip(new, Model(collection.model).encode_phrases(new), strict=True)
    return np.array([known[phrase] for phrase in phrases])


def is_current(collection: Collection) -> bool:
    stored = StoredVocabulary.objects.filter(collection=collection)
    return stored.filter(**_basis(collection)).exists() if collection.size else not stored.exists()


def update(collection: Collection, progress: Progress = no_progress) -> None:
    basis = _basis(collection)
    progress(STEP, 0, 0)
    shuffled = words.shuffled_keys(collection)[:MAX_DOCUMENTS].tolist()
    _, probe = words.read(collection, shuffled[:_PROBE])
    if not len(probe):
        return discard(collection)
    count = MAX_WORDS * len(probe) // max(len(probe.words), 1)
    rows, sample = words.read(collection, shuffled[:count])
    keys, learnt = [row.key for row in rows], None

    def encode(phrases: Sequence[str]) -> np.ndarray:
        progress(STEP, 0, 0)
        return encode_phrases(collection, phrases)

    if basis["embedder"]:
        with suppress(ModelError):  # the vectors' stage says why
            learnt = learn_vocabulary(sample, vectors.of_documents(collection, keys), encode)
    data = (learnt or learn_vocabulary(sample)).dump()
    with transaction.atomic():
        collection.revise()
        StoredVocabulary.objects.filter(collection=collection).delete()
        StoredVocabulary.objects.create(collection=collection, data=data, **basis)
    return None


def discard(collection: Collection) -> None:
    with transaction.atomic():
        if StoredVocabulary.objects.filter(collection=collection).delete()[0]:
            collection.revise()


def _basis(collection: Collection) -> dict[str, int | str]:
    embedder = vectors.embedder_of(collection)
    return {
        "version": collection.version,
        "analyzer": words.analyzer_of(collection),
        "embedder": embedder.pk if embedder and embedder.version >= collection.version else 0,
    }


@lru_cache(256)
def _state(collection: Collection, uid: uuid.UUID, revision: int) -> tuple[uuid.UUID, bool] | None:
    """Most revisions leave the vocabulary as it is, and then it need not be read again."""
    usable = StoredVocabulary.objects.filter(
        collection=collection, analyzer=words.analyzer_of(collection)
    )
    if not (found := usable.values_list("stamp", "embedder").first()):
        return None
    embedder = vectors.embedder_of(collection)
    return found[0], embedder is not None and embedder.pk == found[1]


@lru_cache(_KEPT)
def _load(
    stamp: uuid.UUID, has_model: bool, kept: Sequence[str], language: str
) -> Vocabulary | None:
    data = StoredVocabulary.objects.filter(stamp=stamp).values_list("data", flat=True).first()
    if data is None:  # just replaced
        return None
    loaded = Vocabulary.load(bytes(data)).keeping(kept, get_language(language))
    if has_model and loaded.phrasebook:
        _ = loaded.phrasebook.abridged
    del data
    memory.release()  # reading it took several times what is kept
    return loaded if has_model else loaded.without_model()


STAGE = Stage("vocabulary", is_current, update, discard)
