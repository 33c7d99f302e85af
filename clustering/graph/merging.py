"""Join the clusters that are parts of one subject, which single moves of nodes cannot do."""

from collections.abc import Sequence

import numpy as np

from clustering.graph.majorclust import degrees, renumber
from clustering.graph.settling import attraction_of
from clustering.graph.similarity import directions
from clustering.graph.suffix_tree import Edges
from clustering.options import Vectors
from clustering.text.kernels import add_row, kernel

# Two clusters attract as wholes only if the ties between them are this strong beside those
# within. Modularity alone would sweep a small, distinct meaning into a larger one.
LEAST_LIKENESS = 0.25
# The chance that two results of one meaning show the same word when a rare one is drawn from each.
SAME_MEANING = 0.002
# Where that chance is this high for most pairs of groups, the list has one meaning only.
ONE_MEANING = 0.005
# Vectors multiply that chance by exp(STEEPNESS × (NEAR − how far apart the groups are)).
NEAR, STEEPNESS = 0.25, 5


@kernel
def ties_between(graph: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the summed ties between each two groups."""
    attraction = attraction_of(graph, groups)
    ties = np.zeros((len(attraction), len(attraction)), np.float32)
    for group in range(len(ties)):
        for node, other in enumerate(groups):
            ties[group, other] += attraction[group, node]
    return ties


def merge_attracted(graph: np.ndarray, groups: np.ndarray, resolution: float = 1) -> np.ndarray:
    """Merge groups while that raises the modularity (Clauset, Newman and Moore, 2004)."""
    ties = ties_between(graph, groups)
    mass = degrees(ties)
    return _merge(groups, ties, mass, resolution / (float(mass.sum()) or 1), LEAST_LIKENESS, 1)


def merge_down_to(share: float, graph: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Merge the groups that attract each other most until `share` of them are left, or two."""
    if share >= 1:
        return groups
    ties, found = ties_between(graph, groups), (np.bincount(groups) > 1).sum()
    return _merge(groups, ties, degrees(ties), 0.0, 0.0, max(2, int(found * share)))


def merge_meanings(edges: Edges, vectors: Sequence[Vectors], groups: np.ndarray) -> np.ndarray:
    """Merge groups that share rare words.

    What counts as chance in a list is set by the list, so a meaning that dominates it falls into
    facets. Rarity in the language is a yardstick from outside.
    """
    shares = _word_shares(edges, groups)
    sizes = np.bincount(groups).astype(np.float32)
    ties = shares @ shares.T
    pairs = np.triu(np.outer(sizes > 1, sizes > 1), 1)
    if 2 * (ties > ONE_MEANING * np.outer(sizes, sizes))[pairs].sum() > pairs.sum():
        return groups
    for each in vectors:
        ties *= np.exp(STEEPNESS * (NEAR - _apart(directions(each.values), groups)))
    return _merge(groups, ties, sizes, SAME_MEANING, 0.0, 1)


def _apart(units: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return half the squared distance of each two groups' centres, free of bias from size."""
    members = (groups == np.arange(groups.max() + 1)[:, None]) & units.any(axis=1)
    sizes, sums = members.sum(axis=1), members.astype(np.float32) @ units
    dots = sums @ sums.T
    within = (dots.diagonal() - sizes) / np.maximum(sizes * (sizes - 1), 1)
    pairs = np.outer(sizes, sizes)
    return np.where(pairs, (within + within[:, None]) / 2 - dots / np.maximum(pairs, 1), NEAR)


@kernel
def _word_shares(edges: Edges, groups: np.ndarray) -> np.ndarray:
    """Give each row's distinct words a weight of rarity^1.5, 1 in all; sum them by group."""
    bounds, edge, rarity = edges.bounds, edges.edge, edges.rarity
    shares = np.zeros((groups.max() + 1, edges.edges), np.float32)
    for row, group in enumerate(groups):
        total = 1e-30
        for entry in range(bounds[row], bounds[row + 1]):
            total += rarity[entry] * np.sqrt(rarity[entry])
        for entry in range(bounds[row], bounds[row + 1]):
            shares[group, edge[entry]] += rarity[entry] * np.sqrt(rarity[entry]) / total
    return shares


@kernel
def _merge(
    groups: np.ndarray,
    ties: np.ndarray,
    mass: np.ndarray,
    floor: float,
    likeness: float,
    fewest: int,
) -> np.ndarray:
    """Merge the pair with the highest ties / (mass × mass) while that is above `floor`."""
    groups, sizes = groups.copy(), np.zeros(len(ties), np.int64)
    for group in groups:
        sizes[group] += 1
    while True:
        best, into, gone, remaining = floor, -1, -1, 0
        for a in range(len(ties)):
            if sizes[a] < 2:
                continue
            remaining += 1
            for b in range(a):
                if sizes[b] < 2 or ties[a, b] <= best * mass[a] * mass[b]:
                    continue
                # The squared cosine of the two groups, without the nodes' ties to themselves.
                within = ties[a, a] * sizes[a] * ties[b, b] * sizes[b]
                between = np.float64(ties[a, b]) ** 2 * (sizes[a] - 1) * (sizes[b] - 1)
                if between >= likeness**2 * within:
                    best, into, gone = ties[a, b] / (mass[a] * mass[b]), b, a
        if into < 0 or remaining <= fewest:
            return renumber(groups)
        add_row(ties[into], ties[gone], 1.0)
        for other in range(len(ties)):
            ties[other, into] += ties[other, gone]
        mass[into], sizes[into], sizes[gone] = mass[into] + mass[gone], sizes[into] + sizes[gone], 0
        for node in range(len(groups)):
            if groups[node] == gone:
                groups[node] = into
