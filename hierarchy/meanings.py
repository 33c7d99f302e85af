"""What each term is about: by the texts that use it and, given a model, by its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from clustering.embeddings import unit
from clustering.graph import similarity
from clustering.text.word_classes import ADJECTIVE
from clustering.vocabulary.specificity import STOP_LABEL, specificity
from hierarchy.components import Components
from hierarchy.correlation import directions
from hierarchy.terms import Terms
from hierarchy.text import Text

# Texts that are placed by their terms are alike for sharing one, so there the bar is higher.
_VAGUE_BY_WORDS, _VAGUE_SHARE = 0.05, 0.5
_COMMON = 300  # terms, whose median specificity is the collection's usual one
_MAX_SECTIONS = 2  # a document's vector is of its opening, so it cannot stand for more
_PAIRS_AT_ONCE = 8192


class ModelEvidence(NamedTuple):
    """What a model adds: a way to encode phrases, and any vectors that the documents have."""

    encode: Callable[[Sequence[str]], np.ndarray]
    documents: np.ndarray | None = None  # of any length and type


@dataclass(frozen=True)
class Meanings:
    """All vectors are centred on the collection and of length 1, or else zero."""

    holds: sparse.csr_array  # (texts, terms)
    texts: np.ndarray  # (texts, dimensions)
    centroids: np.ndarray  # (terms, dimensions) of the texts that hold each
    names: np.ndarray | None  # (terms, dimensions)
    specificity: np.ndarray  # (terms,) where 1 is usual for a common noun
    is_noun: np.ndarray  # (terms,) whether it can stand by itself as the name of something
    is_vague: np.ndarray  # (terms,)


def find_meanings(
    text: Text, terms: Terms, components: Components, embedding: ModelEvidence | None = None
) -> Meanings:
    """Place the texts by a model if there is one, or else by the principal components."""
    is_noun = (terms.usage.kind != ADJECTIVE) & ~terms.usage.is_measure
    holds, names, is_embedded = terms.holds(text.section), None, False
    if embedding is None or not is_noun.any():
        inside = holds[:, : components.size]
        texts = _compose(inside, components.subjects[: components.size])
    else:
        nouns = np.flatnonzero(is_noun)
        found = embedding.encode([terms.names[term] for term in nouns.tolist()])
        names = np.zeros((len(is_noun), found.shape[1]), np.float32)
        names[nouns] = _centred(found)
        if embedding.documents is None or text.sections > _MAX_SECTIONS * len(text.wholes):
            texts = _compose(holds, names)
        else:
            holds, texts = terms.holds(text.document, len(text.wholes)), embedding.documents
            is_embedded = True

    texts = _centred(texts)
    specific = specificity(holds, texts)
    usual = max(float(np.median(specific[is_noun][:_COMMON])) if is_noun.any() else 0, STOP_LABEL)
    bar = STOP_LABEL if is_embedded else np.clip(_VAGUE_SHARE * usual, STOP_LABEL, _VAGUE_BY_WORDS)
    centroids = unit(holds.T @ texts)
    is_noun &= ~terms.usage.is_fragment
    return Meanings(holds, texts, centroids, names, specific / usual, is_noun, specific < bar)


def cosines(
    left: np.ndarray, rows: np.ndarray, right: np.ndarray, others: np.ndarray
) -> np.ndarray:
    """Return the product of each `left[rows[i]]` and `right[others[i]]`."""
    found = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), _PAIRS_AT_ONCE):
        some = slice(start, start + _PAIRS_AT_ONCE)
        found[some] = np.einsum("ij,ij->i", left[rows[some]], right[others[some]])
    return found


def _compose(holds: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    """Place texts by their terms' vectors. A rare and specific term counts most."""
    weighted = directions(holds, vectors)
    telling = np.sqrt(specificity(holds, unit(holds @ weighted)), dtype=np.float32)
    return holds @ (weighted * telling[:, None])


def _centred(vectors: np.ndarray) -> np.ndarray:
    return similarity.directions(unit(vectors))
