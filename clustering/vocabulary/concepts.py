"""Words in the space of a collection's concepts, where related ones lie close. It needs no model.

Section 2 of Dupret and Piwowarski extends a document d to dᵀ√S(k), for the terms' correlations S.
Categories need the rare words that the tree leaves out, so S is here taken over all stems, and
only its leading axes are found. They count equally, since the largest tell a text's genre more
than its subject.
"""

import numpy as np
from scipy.sparse import csr_array

from clustering.embeddings import unit
from clustering.text import Analysis
from clustering.text.lexicon import RARITY_STEPS
from clustering.vocabulary.specificity import specificity
from clustering.vocabulary.word_vectors import WordVectors, count_words, idf

AXES = 96
MIN_WEIGHT, MAX_WEIGHT = 0.25, 0.8
ENOUGH_STEMS = 1000
SHORT_TEXT, TITLE_WORDS = 15, 10  # without stop words
EVERYDAY, JARGON = 2.0, 2.5  # the mean rarity of customers' words, and of programmers'
# Of the subspace iteration (Halko, Martinsson and Tropp, 2011).
_ITERATIONS, _OVERSAMPLING = 5, 32
# Three rare words that happen to meet would otherwise take an axis for themselves.
_DAMPING = 100


def find_concepts(analysis: Analysis) -> WordVectors:
    """Place the collection's words. One tells much if it is rare and its documents are alike."""
    stems, counts = count_words(analysis)
    if not len(stems):
        return WordVectors(stems, np.zeros((0, 1), np.float32))
    holds = counts.sign()
    weighted = unit(_principal_axes(holds)) * idf(holds)[:, None]
    telling = specificity(holds, unit(holds @ weighted))
    return WordVectors(stems, weighted * telling[:, None].astype(np.float32))


def concept_weight(concepts: WordVectors, analysis: Analysis) -> float:
    """Return the concepts' share of the similarity of some results.

    The chance that two texts share a word grows with the square of their length, so long ones need
    little help to meet. In a title too few words meet to show much of a concept, and if its words
    are rare they name its subject by themselves. A small collection knows little that its results
    do not show.
    """
    rarities = analysis.words["rarity"][~analysis.words["stop"]] / RARITY_STEPS
    words = max(len(rarities) / max(len(analysis), 1), 1)
    wanted = max(MAX_WEIGHT * min(SHORT_TEXT / words, words / SHORT_TEXT) ** 2, MIN_WEIGHT)
    if words < TITLE_WORDS:
        wanted *= np.interp(rarities.sum() / max(len(rarities), 1), (EVERYDAY, JARGON), (1, 0))
    return float(wanted * min(len(concepts.stems) / ENOUGH_STEMS, 1))


def standardize(counts: csr_array, damping: float = 0) -> tuple[csr_array, np.ndarray]:
    """Return Z and m such that the columns' correlations are ZᵀZ - mmᵀ. Z stays sparse.

    `damping` is added to each column's sum of squares, which weakens those of rare terms.
    """
    rows, columns = counts.shape
    values = counts.data.astype(np.float64)
    sums = np.bincount(counts.indices, values, columns)
    scatter = np.bincount(counts.indices, values**2, columns) - sums**2 / rows + damping
    scale = np.divide(1, np.sqrt(np.abs(scatter)), np.zeros(columns), where=scatter > 1e-9)
    scaled = (values * scale[counts.indices]).astype(np.float32)
    offset = (sums * scale / np.sqrt(rows)).astype(np.float32)
    return csr_array((scaled, counts.indices, counts.indptr), counts.shape), offset


def _principal_axes(counts: csr_array) -> np.ndarray:
    """Return the leading eigenvectors of the correlation matrix, without forming the matrix."""
    scaled, offset = standardize(counts, _DAMPING)
    # With as many axes as words, no two words would share one.
    axes = min(AXES, max(counts.shape[1] // 5, 1))
    width = min(axes + _OVERSAMPLING, counts.shape[1])
    image = np.random.default_rng(0).standard_normal((counts.shape[1], width), np.float32)
    for _ in range(_ITERATIONS):
        basis = np.linalg.qr(image)[0]
        image = scaled.T @ (scaled @ basis) - np.outer(offset, offset @ basis)
    return basis @ np.linalg.eigh(basis.T @ image)[1][:, -axes:]
