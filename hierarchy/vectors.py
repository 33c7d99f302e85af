"""Documents in the space of the collection's concepts, where related words lie close.

Section 2 of the paper extends a document d to dᵀ√S(k). Categories need the rare words that the
tree leaves out, so S is here taken over all stems, and only its leading axes are found. They
count equally, since the largest tell a text's genre more than its subject.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.linalg
from scipy import sparse

from clustering.embeddings import unit
from clustering.text import Analysis
from clustering.text.hashing import KeyTable
from clustering.text.kernels import add_row, kernel
from hierarchy.correlation import count_pairs, cut_passages, directions, likeness, standardize
from hierarchy.result import dump_arrays, load_arrays
from hierarchy.text import Text

AXES = 96
MAX_STEMS = 30_000
MAX_PASSAGES = 100_000
MIN_PASSAGES = 3
MIN_WEIGHT, MAX_WEIGHT = 0.2, 0.8
ENOUGH_STEMS = 5000
SHORT_TEXT = 15  # words, without stop words
_ITERATIONS = 5
# Three rare words that happen to meet would otherwise take an axis for themselves.
_DAMPING = 100


@dataclass(frozen=True)
class ConceptSpace:
    stems: np.ndarray  # ids
    coordinates: np.ndarray  # (stems, axes)

    @classmethod
    def of(cls, text: Text) -> Self:
        """Find the concepts of a collection."""
        stems, form_stem = np.unique(text.forms["stem"], return_inverse=True)
        content = ~text.forms["stop"][text.form]
        passage = cut_passages(text.document[content])
        counts = count_pairs(passage, form_stem[text.form[content]], (passage[-1] + 1, len(stems)))
        counts = counts[:: -(-counts.shape[0] // MAX_PASSAGES)]
        spread = np.bincount(counts.indices, minlength=len(stems))
        kept = np.sort(np.argsort(-spread, kind="stable")[:MAX_STEMS])
        kept = kept[spread[kept] >= MIN_PASSAGES]
        holds = counts[:, kept].sign()
        axes = _principal_axes(holds)
        # A word tells much if it is rare and the passages that hold it are alike.
        return cls(stems[kept], directions(holds, axes) * likeness(holds, axes)[:, None])

    def dump(self) -> bytes:
        """Return an .npz file for `load`."""
        return dump_arrays({"stems": self.stems, "coordinates": self.coordinates.astype("<f2")})

    @classmethod
    def load(cls, data: bytes) -> Self:
        arrays = load_arrays(data)
        return cls(arrays["stems"], arrays["coordinates"].astype(np.float32))

    def place(self, analysis: Analysis) -> np.ndarray:
        """Return a unit vector for each document, of zeros if none of its words is known."""
        row = self._table.rows(analysis.words["stem"])
        row[analysis.words["stop"]] = -1
        return unit(_sum_rows(self.coordinates, row, analysis.bounds))

    def weight(self, analysis: Analysis) -> float:
        """Return the concepts' share of the similarity of some results.

        The chance that two texts share a word grows with the square of their length. Long ones need
        little help to meet, and more would split their subjects too finely. A small collection
        knows little that its results do not show by themselves.
        """
        words = np.count_nonzero(~analysis.words["stop"]) / max(len(analysis), 1)
        wanted = max(MAX_WEIGHT * (SHORT_TEXT / max(float(words), SHORT_TEXT)) ** 2, MIN_WEIGHT)
        return wanted * min(len(self.stems) / ENOUGH_STEMS, 1)

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.stems)


@kernel
def _sum_rows(coordinates: np.ndarray, rows: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(bounds) - 1, coordinates.shape[1]), np.float32)
    for document in range(len(sums)):
        for row in rows[bounds[document] : bounds[document + 1]]:
            if row >= 0:
                add_row(sums[document], coordinates[row], 1.0)
    return sums


def _principal_axes(counts: sparse.csr_array) -> np.ndarray:
    """Return the leading eigenvectors of the correlation matrix, without forming the matrix."""
    scaled, offset = standardize(counts, _DAMPING)
    # With as many axes as words, no two words would share one.
    axes = min(AXES, max(counts.shape[1] // 5, 1))
    width = min(axes + 32, counts.shape[1])
    image = np.random.default_rng(0).standard_normal((counts.shape[1], width), np.float32)
    for _ in range(_ITERATIONS):
        basis = scipy.linalg.qr(image, mode="economic", check_finite=False)[0]
        image = scaled.T @ (scaled @ basis) - np.outer(offset, offset @ basis)
    return basis @ scipy.linalg.eigh(basis.T @ image)[1][:, -axes:]
