"""Choose the top terms: the few that between them say best what the collection's texts are about.

This is facility location, solved greedily (Nemhauser, Wolsey and Fisher, 1978). Each text is worth
its squared cosine with the nearest top term whose branch it mentions.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from hierarchy.correlation import count_pairs
from hierarchy.meanings import Meanings, cosines

MAX_SUBJECTS = 30
_CANDIDATES = 600
_MIN_BRANCH = 2  # terms within two levels below
_BELOW = 0.15  # of a mention of a term itself, which a mention of a narrower one is worth
_MIN_GAIN = 0.04  # of the first ten subjects' mean


def choose_subjects(links: np.ndarray, meanings: Meanings) -> list[int]:
    """Return the top terms, the most telling first, given the sure LINKs with the best first."""
    size = meanings.holds.shape[1]
    best = links[np.unique(links["term"], return_index=True)[1]]
    parents = count_pairs(best["term"], best["concept"], (size, size))
    below = parents + parents @ parents
    candidates = np.flatnonzero(below.sum(axis=0) >= _MIN_BRANCH)[:_CANDIDATES]
    branches = (_BELOW * below + sparse.eye_array(size, dtype=np.float32)).tocsc()[:, candidates]
    worth = (meanings.holds @ branches).tocoo()
    if meanings.names is None:  # a vague term's centroid is as good a direction as any
        lengths = np.minimum(meanings.specificity, 1)[:, None] ** 0.5
        places = (meanings.centroids * lengths)[candidates]
    else:
        places = meanings.names[candidates]
    nearness = cosines(meanings.texts, worth.row, places, worth.col).clip(0)
    worth.data = nearness**2 * np.sqrt(np.minimum(worth.data, 1))

    above = count_pairs(links["term"], links["concept"], (size, size))[candidates][:, candidates]
    is_under = above.toarray() > 0
    tops: list[int] = []
    for chosen in _greedily(worth.tocsc()):
        # "Breast cancer" takes no place of its own beside "cancer".
        if not is_under[chosen, tops].any():
            tops = [top for top in tops if not is_under[top, chosen]] + [chosen]
        if len(tops) == MAX_SUBJECTS:
            break
    return candidates[tops].tolist()


def _greedily(worth: sparse.csc_array) -> Iterator[int]:
    """Yield the column that most raises the sum of the rows' maxima, while any does by much."""
    column = np.repeat(np.arange(worth.shape[1]), np.diff(worth.indptr))
    reached, gained = np.zeros(worth.shape[0], np.float32), []
    while worth.nnz:
        gains = np.bincount(column, (worth.data - reached[worth.indices]).clip(0))
        best = int(gains.argmax())
        gained.append(gains[best])
        if gains[best] <= _MIN_GAIN * np.mean(gained[:10]):
            return
        yield best
        own = slice(*worth.indptr[best : best + 2])
        np.maximum.at(reached, worth.indices[own], worth.data[own])
