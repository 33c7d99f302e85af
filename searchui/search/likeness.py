"""Place results that were not categorised among the categories of those that were.

This is Rocchio's nearest-centroid rule, on tf-idf vectors of the words and on any of the source's
(Manning, Raghavan and Schütze, Introduction to Information Retrieval, section 14.2).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from clustering import Options
from clustering.graph.similarity import directions
from clustering.text import Analysis
from searchui.sources.protocol import ResultList

# A result fits a group if it is closer to the rest than this share of the members are.
FRINGE = 0.1
_TINY = 1e-9


class Closeness(NamedTuple):
    keys: list[int]  # of the newcomers that still exist
    cosines: np.ndarray  # (newcomers, groups) with each group's centre
    fringes: np.ndarray  # (groups,) the least cosine of a result that fits


def closeness(
    found: ResultList, groups: Sequence[Sequence[int]], newcomers: list[int]
) -> Closeness:
    """Compare the newcomers with groups of other results. All are given by their keys."""
    members = dict.fromkeys(key for group in groups for key in group)
    leads = found.leads([*members, *newcomers])
    rows = {key: row for row, key in enumerate(leads.keys)}
    belongs = np.zeros((len(rows), len(groups)), np.float32)
    for number, group in enumerate(groups):
        belongs[[rows[key] for key in group if key in rows], number] = 1

    spaces = [_word_vectors(leads.analysis)]
    evidence = found.evidence(leads, Options())
    if vocabulary := evidence.get("vocabulary"):
        vectors = vocabulary.vectors_of(leads.analysis, evidence.get("embeddings"))
        spaces.append(directions(vectors.values))
    cosines = np.mean([_cosines(points, belongs) for points in spaces], axis=0)

    inside = (cosines[column > 0, number] for number, column in enumerate(belongs.T))
    fringes = np.array([np.quantile(own, FRINGE) if len(own) else np.inf for own in inside])
    keys = [key for key in newcomers if key in rows]
    return Closeness(keys, cosines[[rows[key] for key in keys]], fringes)


def _cosines(points: sparse.csr_array | np.ndarray, belongs: np.ndarray) -> np.ndarray:
    """Return each unit vector's cosine with each group's sum, a member being left out of it."""
    sums = points.T @ belongs
    products, squares = points @ sums, (sums * sums).sum(axis=0)
    lengths = np.sqrt(np.maximum(squares - belongs * (2 * products - 1), 0))
    return np.clip((products - belongs) / (lengths + _TINY), 0, 1)


def _word_vectors(analysis: Analysis) -> sparse.csr_array:
    kept = ~analysis.words["stop"]
    owners = np.arange(len(analysis)).repeat(np.diff(analysis.bounds))[kept]
    stems, columns = np.unique(analysis.words["stem"][kept], return_inverse=True)
    shape = len(analysis), len(stems)
    weights = sparse.csr_array((np.ones(len(owners), np.float32), (owners, columns)), shape)
    holders = np.bincount(weights.indices, minlength=len(stems))
    weights.data = (1 + np.log(weights.data)) * np.log(len(analysis) / holders[weights.indices])
    lengths = np.sqrt(weights.multiply(weights).sum(axis=1))
    weights.data /= lengths.repeat(np.diff(weights.indptr)) + _TINY
    return weights
