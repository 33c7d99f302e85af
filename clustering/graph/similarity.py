"""The similarities of the suffix tree paper, between all pairs of results.

With E the edges of the pair's own tree, and m(e) = min(n⁺(e), n⁻(e)) / max(n⁺(e), n⁻(e)):

    ST = |E⁺ ∩ E⁻| / |E|      STF = Σ m(e) / |E|      STFIDF = Σ m(e) idf(e) / |E|
    hybrid = λ · (ST in the paper's form, else STF) + (1 − λ) · cos
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from clustering.graph.suffix_tree import Edges
from clustering.options import Options, Vectors
from clustering.text.kernels import kernel


class Weighting(NamedTuple):
    """How words and edges count."""

    idf: Callable[[np.ndarray, int], np.ndarray]  # of a word's holders, and the number of rows
    hybrid_tree: str  # the tree's similarity in the hybrid


PAPER_WEIGHTING = Weighting(lambda holders, rows: np.log(rows / holders), "st")
# The weights already hold the words' rarity. A word of one result is left out.
DEFAULT_WEIGHTING = Weighting(
    lambda holders, rows: np.sqrt(np.log((rows + 1) / holders)) * (holders > 1), "stf"
)


def similarities(
    edges: Edges, options: Options, weighting: Weighting = DEFAULT_WEIGHTING
) -> np.ndarray:
    """Return the (rows, rows) similarities, with a zero diagonal."""
    name, rows, holders = options.similarity, len(edges.size), _holders(edges)
    tree_share = {"hybrid": options.hybrid_lambda, "cos": 0.0}.get(name, 1.0)
    tree = weighting.hybrid_tree if name == "hybrid" else name
    if tree == "st":
        edges = edges._replace(uses=np.ones_like(edges.uses))
    gain = np.ones(edges.edges, np.float32)
    if tree == "stfidf":
        gain[:] = np.log(rows / np.maximum(holders, 1)) / np.log(max(rows, 2))
    unit = _unit_weights(edges, holders, _idf_table(weighting, rows))
    return _pairs(edges, unit, holders, gain, float(tree_share))


def _holders(edges: Edges) -> np.ndarray:
    return np.bincount(edges.edge, minlength=edges.edges)


def unit_weights(edges: Edges, weighting: Weighting = DEFAULT_WEIGHTING) -> np.ndarray:
    """Return for each entry its weight times its idf, with each row scaled to length 1."""
    return _unit_weights(edges, _holders(edges), _idf_table(weighting, len(edges.size)))


@lru_cache(512)
def _idf_table(weighting: Weighting, rows: int) -> np.ndarray:
    """Return the idf for each number of holders."""
    return weighting.idf(np.arange(rows + 1).clip(1), max(rows, 1)).astype(np.float32)


@kernel
def _unit_weights(edges: Edges, holders: np.ndarray, idf: np.ndarray) -> np.ndarray:
    bounds, edge, weight, rows = edges.bounds, edges.edge, edges.weight, len(edges.size)
    unit = np.empty(len(edge), np.float32)
    for row in range(rows):
        squares = 1e-30
        for entry in range(bounds[row], bounds[row + 1]):
            unit[entry] = weight[entry] * idf[holders[edge[entry]]]
            squares += unit[entry] * unit[entry]
        scale = 1 / np.sqrt(squares)
        for entry in range(bounds[row], bounds[row + 1]):
            unit[entry] *= scale
    return unit


@kernel
def _pairs(
    edges: Edges, unit: np.ndarray, holders: np.ndarray, gain: np.ndarray, tree_share: float
) -> np.ndarray:
    """Compare each row with the earlier ones, through an inverted index that grows meanwhile."""
    bounds, edge, count, size = edges.bounds, edges.edge, edges.uses, edges.size
    rows = len(size)
    first, end = np.zeros(len(holders) + 1, np.int64), np.empty(len(holders), np.int64)
    for path in range(len(holders)):
        first[path + 1], end[path] = first[path] + holders[path], first[path]
    holder = np.empty(len(edge), np.uint32)
    counts, units = np.empty(len(edge), np.float32), np.empty(len(edge), np.float32)

    result = np.empty((rows, rows), np.float32)
    cosine, shared = np.zeros(rows, np.float32), np.zeros(rows, np.float32)
    matched = np.zeros(rows, np.float32)
    share, one = np.float32(tree_share), np.float32(1)
    for row in range(rows):
        for entry in range(bounds[row], bounds[row + 1]):
            path, mine, weight = edge[entry], count[entry], unit[entry]
            worth = gain[path]
            for posting in range(np.uint64(first[path]), np.uint64(end[path])):
                other, theirs = holder[posting], counts[posting]
                cosine[other] += weight * units[posting]
                matched[other] += worth * min(mine, theirs) / max(mine, theirs)
                shared[other] += one
            holder[end[path]], counts[end[path]], units[end[path]] = row, mine, weight
            end[path] += 1
        line, own = result[row], size[row]
        for other in range(row + 1):
            tree = matched[other] / max(own + size[other] - shared[other], one)
            line[other] = share * tree + (one - share) * cosine[other]
        cosine[:row], shared[:row], matched[:row] = 0, 0, 0
        for other in range(row):
            result[other, row] = line[other]
    return result


def directions(values: np.ndarray) -> np.ndarray:
    """Return vectors centred on their mean and of length 1. Rows of zeros stay so."""
    known = values.any(axis=1)
    centred = values - values.sum(axis=0) / np.float32(max(known.sum(), 1))
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    centred *= (known / np.maximum(lengths, np.float32(1e-12)))[:, None]
    return centred


def blend(ties: np.ndarray, cosines: np.ndarray, vectors: Vectors) -> None:
    """Mix a power of max(cosines, 0) into `ties`, scaled to the vectors' share of their sum."""
    np.maximum(cosines, 0, out=cosines)
    sharp = cosines.copy()
    for _ in range(1, vectors.power):  # far faster than **
        sharp *= cosines
    if total := sharp.sum():
        sharp *= vectors.weight * (ties.sum() or 1) / total
        ties *= 1 - vectors.weight
        ties += sharp


def with_vectors(graph: np.ndarray, vectors: Sequence[Vectors]) -> np.ndarray:
    """Blend each set of vectors into the graph, in place."""
    for each in vectors:
        unit = directions(each.values)
        cosines = unit @ unit.T.copy()
        np.fill_diagonal(cosines, 0)
        blend(graph, cosines, each)
    return graph


def keep_nearest(graph: np.ndarray, count: int) -> np.ndarray:
    """Return the graph of each node's `count` strongest ties. One that both keep counts twice."""
    count = min(count, len(graph))
    kept = graph * (graph >= np.partition(graph, -count, axis=1)[:, -count, None])
    return kept + kept.T


@kernel
def sharpen(graph: np.ndarray) -> np.ndarray:
    """Raise to the power 1.25, in place, so that one strong tie outweighs several chance ones."""
    weights = graph.ravel()
    for at in range(len(weights)):
        weights[at] *= np.sqrt(np.sqrt(weights[at]))
    return graph
