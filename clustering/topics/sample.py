"""The documents that topics are found in, as points and as a graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from clustering.embeddings import Model, unit
from clustering.graph.neighbours import Neighbours, nearest
from clustering.graph.pair_similarity import pair_similarities
from clustering.graph.similarity import unit_weights
from clustering.graph.suffix_tree import SuffixTree, suffix_tree
from clustering.options import Options
from clustering.prepare.content import Content, select_content
from clustering.text import Analysis
from clustering.topics.words import WordScale, scale_of
from clustering.vocabulary.learning import Vocabulary, learn_vocabulary

MAX_SAMPLE = 20_000  # every pair is compared, which at this size takes a few seconds
MIN_DOCUMENTS = 40  # fewer have no topics
NEIGHBOURS = 40  # or the square root of a small sample's size, lest each reach all subjects
# Beside a model's cosine, which counts 1. More helps on names and jargon, and hurts on questions.
WORDS_WEIGHT, HYBRID_WEIGHT = 0.2, 0.4
SHARPNESS = 3  # the power of a similarity, so that one near neighbour outweighs several far ones


@dataclass(frozen=True)
class Sample:
    """Documents, with what is worked out from them when first needed. `prepare` makes one."""

    analysis: Analysis
    vectors: np.ndarray | None
    model: Model | None
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.analysis)

    @cached_property
    def content(self) -> Content:
        """The words that count, in a row for each document that is no copy of another."""
        return select_content(self.vocabulary.mark(self.analysis), "")

    @cached_property
    def rows(self) -> np.ndarray:
        """Each document's row in `content`."""
        rows = np.zeros(len(self), np.int64)
        rows[self.content.positions] = np.arange(len(self.content))
        return rows[self.content.originals]

    @cached_property
    def tree(self) -> SuffixTree:
        """The suffix tree of `content`."""
        return suffix_tree(self.content)

    @cached_property
    def points(self) -> np.ndarray:
        """(documents, dimensions) centred unit vectors: the model's, or else of concepts."""
        return _centred(self.values, self._mean)

    def project(self, analysis: Analysis, vectors: np.ndarray | None = None) -> np.ndarray:
        """Return the points of other documents. One that shares nothing gets zeros."""
        if self.vectors is None:
            return _centred(self.vocabulary.concepts.place(analysis), self._mean)
        if vectors is None:
            raise ValueError("The sample has vectors, so these documents need theirs.")
        return _centred(
            self.vocabulary.discount(checked_vectors(vectors, len(analysis))), self._mean
        )

    def nearest_to(self, analysis: Analysis, points: np.ndarray) -> Neighbours:
        """Return the sample's nearest to other documents, as `neighbours` has them for its own."""
        return self._search(points, self._scale.weigh(analysis), self.points)

    @cached_property
    def neighbours(self) -> Neighbours:
        """Each document's nearest, by its words and by the model's vectors."""
        return self._search(self.points, self._words, None)

    @cached_property
    def ties(self) -> np.ndarray:
        """The similarity with each of `neighbours`: the hybrid, and the model's cosine."""
        index, edges = self.neighbours.index, self.tree.edges.take(self.rows)
        weights = unit_weights(edges)
        ties = pair_similarities(edges, weights, index, Options.hybrid_lambda)
        if self.vectors is not None:
            ties *= HYBRID_WEIGHT
            for column, others in zip(ties.T, index.T, strict=True):
                column += np.einsum("ij,ij->i", self.points, self.points[others])
        return np.maximum(ties, 0)

    @cached_property
    def graph(self) -> csr_array:
        """The symmetric nearest-neighbour graph. Each document hands out a weight of 1."""
        index, weights = self.neighbours.index, self.ties**SHARPNESS
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)
        bounds = np.arange(len(self) + 1, dtype=np.int32) * index.shape[1]
        graph = csr_array((weights.ravel(), index.flatten(), bounds), (len(self), len(self)))
        return csr_array(graph + graph.T)

    def _search(self, points: np.ndarray, words: csr_array, among: np.ndarray | None) -> Neighbours:
        count = min(NEIGHBOURS, round(len(self) ** 0.5))
        if self.vectors is None:  # concepts blur the rare words that say most
            points, among = points[:, :0], None if among is None else among[:, :0]
        else:
            words = words * np.float32(WORDS_WEIGHT)
        return nearest(points, count, among, (words, self._holders))

    @cached_property
    def _scale(self) -> WordScale:
        return scale_of(self.content)

    @cached_property
    def _words(self) -> csr_array:
        return self._scale.weigh(self.analysis)

    @cached_property
    def _holders(self) -> csr_array:
        return csr_array(self._words.T)

    @cached_property
    def values(self) -> np.ndarray:
        """The points before centring. A product's name or a handle is discounted from them."""
        if self.vectors is None:
            return self.vocabulary.concepts.place(self.analysis)
        return self.vocabulary.discount(self.vectors)

    @cached_property
    def _mean(self) -> np.ndarray:
        # The 1 keeps a sample of copies from having no direction at all.
        return self.values.sum(axis=0) / np.float32(self.values.any(axis=1).sum() + 1)


def prepare(
    analysis: Analysis,
    vectors: np.ndarray | None = None,
    model: Model | None = None,
    vocabulary: Vocabulary | None = None,
) -> Sample:
    """Make a sample. `vectors` are the documents' by `model`, which also helps to name topics.

    Unless the collection's `vocabulary` is given, one is learnt from the sample.
    """
    vectors = None if vectors is None else checked_vectors(vectors, len(analysis))
    encode = model.encode_phrases if model else None
    vocabulary = vocabulary or learn_vocabulary(analysis, vectors, encode, smoothing=False)
    return Sample(analysis, vectors, model, vocabulary)


def checked_vectors(vectors: np.ndarray, documents: int) -> np.ndarray:
    """Return a caller's vectors at length 1, or raise ValueError."""
    vectors = np.asarray(vectors, np.float32)
    if vectors.ndim != 2 or len(vectors) != documents or not np.isfinite(vectors).all():
        raise ValueError("Vectors must be finite, and have one row for each document.")
    return unit(vectors)


def _centred(values: np.ndarray, mean: np.ndarray) -> np.ndarray:
    return unit((values - mean) * values.any(axis=1, keepdims=True))
