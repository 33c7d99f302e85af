"""The similarities of the suffix tree paper, between all pairs of results.

With E the edges of the pair's own tree, and m(e) = min(n⁺(e), n⁻(e)) / max(n⁺(e), n⁻(e)):

    ST = |E⁺ ∩ E⁻| / |E|      STF = Σ m(e) / |E|      STFIDF = Σ m(e) idf(e) / |E|
    hybrid = λ · (ST in the paper's form, else STF) + (1 − λ) · cos
"""

from collections.abc import Sequence

import numpy as np

from clustering.graph.suffix_tree import Edges
from clustering.options import Options, Vectors
from clustering.text.kernels import kernel


def similarities(edges: Edges, options: Options) -> np.ndarray:
    """Return the (rows, rows) similarities, with a zero diagonal."""
    holders = np.bincount(edges.edge, minlength=edges.edges)
    name, rows = options.similarity, len(edges.size)
    tree_share = {"hybrid": options.hybrid_lambda, "cos": 0.0}.get(name, 1.0)
    unweighted = name == "st" or (name == "hybrid" and options.paper)
    count = np.ones_like(edges.uses) if unweighted else edges.uses
    gain = np.ones(edges.edges, np.float32)
    if name == "stfidf":
        gain[:] = np.log(rows / np.maximum(holders, 1)) / np.log(max(rows, 2))
    unit = unit_weights(edges.bounds, edges.edge, edges.weight, holders, options.paper)
    return _pairs(
        edges.bounds, edges.edge, count, unit, edges.size, holders, gain, float(tree_share)
    )


@kernel
def unit_weights(
    bounds: np.ndarray, edge: np.ndarray, weight: np.ndarray, holders: np.ndarray, paper: bool
) -> np.ndarray:
    """Return each row's word weights times their idf, scaled to length 1.

    The paper's idf is ln(n / df). Otherwise it is √ln((n + 1) / df), as the weights already hold
    the words' rarity, and a word of one result is left out.
    """
    rows = len(bounds) - 1
    idf = np.zeros(rows + 1, np.float32)
    for held in range(1 if paper else 2, rows + 1):
        idf[held] = np.log(rows / held) if paper else np.sqrt(np.log((rows + 1) / held))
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
    bounds: np.ndarray,
    edge: np.ndarray,
    count: np.ndarray,
    unit: np.ndarray,
    size: np.ndarray,
    holders: np.ndarray,
    gain: np.ndarray,
    tree_share: float,
) -> np.ndarray:
    """Compare each row with the earlier ones, through an inverted index that grows meanwhile."""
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


def similarity_graph(edges: Edges, vectors: Sequence[Vectors], options: Options) -> np.ndarray:
    """Return the weights of the graph: the similarities, sharpened and joined by any vectors."""
    graph = similarities(edges, options)
    if not options.paper:
        _sharpen(graph.ravel())
    for each in vectors:
        unit = directions(each.values)
        cosines = unit @ unit.T.copy()
        np.fill_diagonal(cosines, 0)
        blend(graph, cosines, each)
    return graph


@kernel
def _sharpen(weights: np.ndarray) -> None:
    """Raise to the power 1.25, so that one strong tie outweighs several chance ones."""
    for at in range(len(weights)):
        weights[at] *= np.sqrt(np.sqrt(weights[at]))
