"""How much a term tells of a document's subject, by the collection's own evidence."""

import numpy as np
from scipy.sparse import csr_array

from clustering.graph.similarity import directions

STOP_LABEL = 0.015  # under this lie words such as "result", "approach" and "Re"
_TERMS_AT_ONCE = 8192  # each takes a vector
_PRIOR_HOLDERS = 5  # a few documents can be alike by chance, so their likeness is shrunk


def specificity(holds: csr_array, vectors: np.ndarray) -> np.ndarray:
    """Return for each term the mean cosine of two documents that hold it, centred on all.

    The documents that say "insulin" are alike, and those that say "result" are not. `holds` has
    ones, in the shape (documents, terms), and `vectors` a row for each document.

    >>> holds = csr_array(np.repeat([[1, 1], [0, 1]], 10, axis=0))
    >>> specificity(holds, np.repeat(np.eye(2), 10, axis=0)).round(2).tolist()
    [0.67, 0.0]
    """
    points = directions(np.asarray(vectors, np.float32))
    by_term = csr_array(holds.T, dtype=np.float32)
    holders, squares = by_term @ points.any(axis=1), np.zeros(by_term.shape[0])
    for start in range(0, len(squares), _TERMS_AT_ONCE):
        sums = by_term[start : start + _TERMS_AT_ONCE] @ points
        squares[start : start + len(sums)] = np.einsum("ij,ij->i", sums, sums)
    return ((squares - holders) / ((holders - 1).clip(1) * (holders + _PRIOR_HOLDERS))).clip(0)
