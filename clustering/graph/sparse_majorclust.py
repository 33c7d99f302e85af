"""Centred MajorClust on a sparse graph, repeated on its own clusters.

One pass is the first phase of the Louvain method (Blondel and others, 2008).
"""

import numpy as np
from scipy.sparse import csr_array

from clustering.graph.majorclust import MAX_SWEEPS, ROUNDING, renumber, shuffled
from clustering.text.kernels import kernel


def sparse_majorclust(graph: csr_array, resolution: float = 1.0) -> np.ndarray:
    """Return a cluster number for each node of a symmetric graph.

    Only attraction beyond `resolution` times chance counts, so a higher one gives smaller clusters.

    >>> sparse_majorclust(csr_array(np.kron(np.eye(2), [[0, 1], [1, 0]])))
    array([0, 0, 1, 1])
    """
    groups, coarse = np.arange(graph.shape[0]), graph
    while True:
        merged = settle(coarse, np.arange(coarse.shape[0]), resolution)
        if merged.max(initial=-1) + 1 == len(merged):
            return settle(graph, groups, resolution)
        groups, coarse = merged[groups], between(coarse, merged)


def settle(graph: csr_array, groups: np.ndarray, resolution: float) -> np.ndarray:
    """Let each node join the cluster that attracts it most, until none moves."""
    arrays = graph.indptr.astype(np.int64), graph.indices.astype(np.int32, copy=False)
    weights, order = graph.data.astype(np.float32, copy=False), shuffled(len(groups))
    return renumber(_sweep(*arrays, weights, groups.astype(np.int64), order, float(resolution)))


def membership(groups: np.ndarray, count: int = 0) -> csr_array:
    """Return the (groups, nodes) matrix with a 1 for each member. -1 is in no group."""
    nodes = np.flatnonzero(groups >= 0)
    shape = max(count, groups.max(initial=-1) + 1), len(groups)
    return csr_array((np.ones(len(nodes), np.float32), (groups[nodes], nodes)), shape)


def between(graph: csr_array, groups: np.ndarray) -> csr_array:
    """Return the graph whose nodes are the groups. Its diagonal has the ties inside each."""
    members = membership(groups)
    return csr_array(members @ graph @ members.T)


@kernel
def _sweep(
    bounds: np.ndarray,
    others: np.ndarray,
    weights: np.ndarray,
    group: np.ndarray,
    order: np.ndarray,
    resolution: float,
) -> np.ndarray:
    nodes, total = len(group), 1e-30
    degree, mass, attraction = np.zeros(nodes), np.zeros(nodes), np.zeros(nodes)
    for node in range(nodes):
        for tie in range(bounds[node], bounds[node + 1]):
            degree[node] += weights[tie]
        mass[group[node]] += degree[node]
        total += degree[node]
    restless = np.ones(nodes, np.bool_)
    for _ in range(MAX_SWEEPS):
        for node in order:
            if not restless[node]:
                continue
            restless[node], ties = False, range(bounds[node], bounds[node + 1])
            for tie in ties:
                attraction[group[others[tie]]] += weights[tie] * (others[tie] != node)
            old = best = group[node]
            mass[old] -= degree[node]
            chance = resolution * degree[node] / total
            most = attraction[old] - chance * mass[old] + ROUNDING * degree[node]
            for tie in ties:
                cluster = group[others[tie]]
                pull = attraction[cluster] - chance * mass[cluster]
                if attraction[cluster] and pull > most:
                    best, most = cluster, pull
                attraction[cluster] = 0
            mass[best] += degree[node]
            if best != old:
                group[node] = best
                for tie in ties:
                    restless[others[tie]] |= group[others[tie]] != best
    return group
