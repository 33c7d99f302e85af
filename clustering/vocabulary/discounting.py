"""Take the muted words out of a model's vectors.

A model gives much weight to a product's name or a handle, so reviews would be grouped by whether
they say it. A regression finds the direction in which each such word moves a vector.
"""

import numpy as np

from clustering.text import Analysis
from clustering.vocabulary.word_vectors import count_words

# A word is discounted if so many documents hold it, and it moves their unit vectors so far.
# Products' names move them by 0.25 to 0.45, and other stop labels by 0.1 to 0.17.
LEAST_SHARE, LEAST_HOLDERS, LEAST_SHIFT = 0.05, 50, 0.2


def muted_directions(analysis: Analysis, vectors: np.ndarray, muted: np.ndarray) -> np.ndarray:
    """Return an orthonormal basis, (dimensions, k), of those directions. `muted` are stems."""
    stems, counts = count_words(analysis)
    holds = counts.sign()
    is_common = holds.sum(axis=0) >= max(LEAST_SHARE * len(analysis), LEAST_HOLDERS)
    held = holds[:, np.flatnonzero(is_common & np.isin(stems, muted))].toarray()
    held -= held.sum(axis=0) / len(held)
    shifts = np.linalg.solve(held.T @ held + np.eye(held.shape[1]), held.T @ vectors)
    strong = shifts[np.linalg.norm(shifts, axis=1) > LEAST_SHIFT]
    return np.linalg.qr(strong.T)[0].astype(np.float32)
