"""What a stored collection knows that helps to categorise a list."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clustering import Options, Vocabulary
from clustering.text import Analysis
from clustering.vocabulary.passages import move_to_passages
from searchui.derived import vectors
from searchui.derived.vocabulary import vocabulary_of
from searchui.models import Collection
from searchui.sources.protocol import ClusterArguments


def evidence_of(
    collection: Collection,
    leads: Analysis,
    options: Options,
    keys: Sequence[int] | None = None,
    far: frozenset[int] = frozenset(),
) -> ClusterArguments:
    """Gather the collection's word lists, vocabulary and vectors. Other texts have no `keys`.

    The leads of the `far` keys are passages, of which a stored vector says little.
    """
    vocabulary = vocabulary_of(collection)
    if keys is None:
        found = vectors.of_texts(collection, leads)
    elif (found := vectors.of_documents(collection, keys)) is not None and far:
        found = _of_passages(vocabulary, leads, found, np.isin(keys, list(far)))
    options = with_word_lists(collection, options)
    return {"options": options, "vocabulary": vocabulary, "embeddings": found}


def _of_passages(
    vocabulary: Vocabulary | None, leads: Analysis, openings: np.ndarray, is_far: np.ndarray
) -> np.ndarray | None:
    if not (vocabulary and vocabulary.phrasebook):
        return None
    moved = move_to_passages(vocabulary.phrasebook, leads, openings, is_far)
    return moved if moved.any(axis=1).mean() >= vectors.MIN_COVERAGE else None


def with_word_lists(collection: Collection, options: Options) -> Options:
    return replace(
        options,
        stop_words=collection.stop_word_list,
        banned_labels=collection.banned_label_list,
        synonyms=collection.synonym_groups,
    )
