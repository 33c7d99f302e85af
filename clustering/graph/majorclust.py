"""MajorClust (Stein and Niggemann, 1999): each node joins the cluster that attracts it most."""

from functools import lru_cache

import numpy as np

from clustering.text.hashing import MIX
from clustering.text.kernels import add_row, kernel

MAX_SWEEPS = 30  # ten are nearly always enough
ROUNDING = np.float32(1e-5)  # a gain under this share of a node's degree is none
OWN_TIE = 0.2  # of a node's strongest tie


def two_step(graph: np.ndarray) -> np.ndarray:
    """Return the graph in which nodes attract by the neighbours that they share.

    It is A Aᵀ for A = D^-¾ W D^-½, which keeps hubs from tying everything together. Each node
    counts as a weak neighbour of itself, so that a pair with no third neighbour still holds.
    """
    steps = _steps(graph)
    result = steps @ steps.T
    result.flat[:: len(result) + 1] = 0
    return result


@kernel
def _steps(graph: np.ndarray) -> np.ndarray:
    scale = degrees(graph)
    for node in range(len(graph)):
        scale[node] = 1 / np.sqrt(scale[node]) if scale[node] else 0
    steps, strongest = np.empty(graph.shape, np.float32), np.zeros(len(graph), np.float32)
    for node in range(len(graph)):
        own = scale[node] * np.sqrt(scale[node])
        for other in range(len(graph)):
            steps[node, other] = own * graph[node, other] * scale[other]
            strongest[other] = max(strongest[other], graph[node, other])
    for node in range(len(graph)):
        steps[node, node] = OWN_TIE * strongest[node] * scale[node] ** 2.5
    return steps


@kernel
def degrees(graph: np.ndarray) -> np.ndarray:
    """Return the sum of each row."""
    sums = np.empty(len(graph), np.float32)
    for node in range(len(graph)):
        total = np.float32(0)
        for other in range(graph.shape[1]):
            total += graph[node, other]
        sums[node] = total
    return sums


@lru_cache(512)
def shuffled(count: int) -> np.ndarray:
    """Return a fixed permutation that looks random. Callers share it, so none may change it."""
    keys = np.arange(1, count + 1, dtype=np.uint64) * MIX
    return ((keys ^ keys >> np.uint64(31)) * MIX).argsort()


def majorclust(graph: np.ndarray, resolution: float) -> np.ndarray:
    """Return a cluster number for each node of a symmetric graph with a zero diagonal.

    Textbook MajorClust ends in one cluster on a dense graph, as the largest attracts most. It has
    the `resolution` 0. At 1 only attraction beyond chance counts, Σ w − degree × cluster degree /
    total degree, so each move is a Louvain move (Blondel and others, 2008).

    >>> pairs = np.kron(np.eye(2), [[0, 1], [1, 0]]).astype(np.float32)
    >>> majorclust(pairs, resolution=1)
    array([0, 0, 1, 1])
    """
    return renumber(_sweep(graph, shuffled(len(graph)), float(resolution)))


@kernel
def _sweep(graph: np.ndarray, order: np.ndarray, resolution: float) -> np.ndarray:
    nodes, degree = len(graph), degrees(graph)
    attraction = graph.copy()  # of each cluster, for each node
    group, live, sizes = np.arange(nodes), np.arange(nodes), np.ones(nodes, np.int64)
    mass, total = degree.copy(), 1e-30
    for node in range(nodes):
        total += degree[node]
    living, restless = nodes, np.ones(nodes, np.uint8)
    for _ in range(MAX_SWEEPS):
        moves = 0
        for node in order:
            old = best = group[node]
            chance = np.float32(degree[node] / total * resolution)
            least = ROUNDING * degree[node]
            if not (least and restless[node]):
                continue
            mass[old] -= degree[node]
            most = attraction[old, node] - chance * mass[old] + least
            for place in range(living):
                cluster = np.uint64(live[place])
                pull = attraction[cluster, node] - chance * mass[cluster]
                if pull > most and attraction[cluster, node] > least:
                    best, most = live[place], pull
            mass[best] += degree[node]
            if best == old:
                continue
            group[node], moves = best, moves + 1
            sizes[old], sizes[best] = sizes[old] - 1, sizes[best] + 1
            add_row(attraction[best], graph[node], 1.0)
            if sizes[old]:
                add_row(attraction[old], graph[node], -1.0)
            else:
                place, living = 0, living - 1
                while live[place] != old:
                    place += 1
                live[place] = live[living]
        if not moves:
            break
        _find_restless(restless, attraction, live[:living], group, mass, degree, resolution / total)
    return group


@kernel
def _find_restless(
    restless: np.ndarray,
    attraction: np.ndarray,
    live: np.ndarray,
    group: np.ndarray,
    mass: np.ndarray,
    degree: np.ndarray,
    chance: float,
) -> None:
    """Mark the nodes that may want to move. Asking all at once is far quicker than in turn."""
    held, factor = np.empty(len(group), np.float32), np.float32(chance)
    for node, own in enumerate(group):
        held[node] = attraction[own, node] - factor * degree[node] * (mass[own] - degree[node])
        restless[node] = 0
    for cluster in live:
        pulls, expected = attraction[cluster], factor * mass[cluster]
        for node in range(len(group)):
            restless[node] |= pulls[node] - (expected + ROUNDING) * degree[node] > held[node]


@kernel
def renumber(groups: np.ndarray) -> np.ndarray:
    """Number groups from 0, in order of appearance. -1, for no group, stays."""
    numbers, result = np.zeros(len(groups) + 1, np.int64), np.empty(len(groups), np.int64)
    count = 0
    for node, group in enumerate(groups):
        if group >= 0 and not numbers[group]:
            numbers[group] = count = count + 1
        result[node] = numbers[group] - 1
    return result
