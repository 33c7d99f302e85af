"""What is known of a list beyond its own words: a caller's vectors, a model's, a collection's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clustering.embeddings import WEIGHT, open_model
from clustering.options import Vectors
from clustering.prepare.content import Content
from clustering.text import Analysis
from clustering.vocabulary.learning import Vocabulary
from clustering.vocabulary.phrasebook import Phrasebook, collect_phrases

# Articles that no query chose share enough words to need less of a model, which would split them.
ARTICLES_WEIGHT = 0.25


class Evidence(NamedTuple):
    """Vectors for the similarity, and for labels the model's own with its phrases. All by row."""

    vectors: list[Vectors]
    meaning: tuple[np.ndarray, Phrasebook] | None


def gather_evidence(
    analysis: Analysis,
    content: Content,
    vectors: Sequence[Vectors],
    model: str | None,
    vocabulary: Vocabulary | None,
    embeddings: np.ndarray | None,
) -> Evidence:
    """Take the arguments of `cluster`. A model's vectors take the place of the concepts."""
    book, given = vocabulary and vocabulary.phrasebook, _rows_of(vectors, content)
    if model:  # perhaps not the vocabulary's, so the list's own phrases are the labels
        encoder, vocabulary = open_model(model), None
        embeddings = encoder.encode(analysis.documents)
        book = collect_phrases(content, embeddings[content.positions], encoder.encode_phrases)
    weight = WEIGHT if content.snippets or content.searched else ARTICLES_WEIGHT
    raw = [] if embeddings is None else _rows_of([Vectors(embeddings, weight)], content)
    own = _rows_of([vocabulary.vectors_of(analysis, embeddings)], content) if vocabulary else raw
    if not (raw and book):
        return Evidence(given + own, None)
    if not vocabulary:
        return Evidence(given + own, (raw[0].values, book))
    axes, abridged = book.abridged
    return Evidence(given + own, (vocabulary.discount(raw[0].values) @ axes, abridged))


def _rows_of(vectors: Sequence[Vectors], content: Content) -> list[Vectors]:
    """Check the caller's vectors, and return those of the content's rows."""
    checked = []
    for given, weight, power in vectors:
        values = np.asarray(given, np.float32)
        if values.ndim != 2 or len(values) != len(content.analysis):
            raise ValueError("Vectors must have one row for each result.")
        if not (0 <= weight <= 1 and np.isfinite(values).all()):
            raise ValueError("Vectors must be finite, and their weight between 0 and 1.")
        if weight:
            checked.append(Vectors(values[content.positions], weight, power))
    return checked
