"""Centred MajorClust on a sparse graph, repeated on its own clusters.

One pass is the first phase of the Louvain method (Blondel and others, 2008).
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from clustering.graph.majorclust import MAX_SWEEPS, ROUNDING, renumber, shuffled
from clustering.text.kernels import kernel


class Rows(NamedTuple):
    """A sparse matrix as a kernel takes it: row i has the entries `bounds[i]:bounds[i + 1]`."""

    bounds: np.ndarray
    column: np.ndarray
    value: np.ndarray

    @staticmethod
    def of(matrix: csr_array) -> "Rows":
        """Return a matrix's arrays, always of the same types so that a kernel compiles once."""
        columns = matrix.indices.astype(np.int32, copy=False)
        return Rows(
            matrix.indptr.astype(np.int64), columns, matrix.data.astype(np.float32, copy=False)
        )


def sparse_majorclust(graph: csr_array, resolution: float = 1.0) -> np.ndarray:
    """Return a cluster number for each node of a symmetric graph.

    Only attraction beyond `resolution` times chance counts, so a higher one gives smaller clusters.

    >>> sparse_majorclust(csr_array(np.kron(np.eye(2), [[0, 1], [1, 0]])))
    array([0, 0, 1, 1])
    """
    whole = coarse = Rows.of(graph)
    groups = np.arange(graph.shape[0])
    while True:
        merged = _settle(coarse, np.arange(len(coarse.bounds) - 1), resolution)
        if merged.max(initial=-1) + 1 == len(merged):
            return _settle(whole, groups, resolution)
        groups, coarse = merged[groups], _contract(coarse, merged, merged.argsort(kind="stable"))


def _settle(graph: Rows, groups: np.ndarray, resolution: float) -> np.ndarray:
    """Let each node join the cluster that attracts it most, until none moves."""
    return renumber(_sweep(graph, groups, shuffled(len(groups)), float(resolution)))


def membership(groups: np.ndarray, count: int = 0) -> csr_array:
    """Return the (groups, nodes) matrix with a 1 for each member. -1 is in no group."""
    nodes = np.flatnonzero(groups >= 0)
    shape = max(count, groups.max(initial=-1) + 1), len(groups)
    places = groups[nodes].astype(np.int32), nodes.astype(np.int32)
    return csr_array((np.ones(len(nodes), np.float32), places), shape)


def between(graph: csr_array, groups: np.ndarray) -> csr_array:
    """Return the graph whose nodes are the groups. Its diagonal has the ties inside each."""
    bounds, column, value = _contract(Rows.of(graph), groups, groups.argsort(kind="stable"))
    return csr_array((value, column, bounds), (len(bounds) - 1, len(bounds) - 1))


@kernel
def _contract(graph: Rows, groups: np.ndarray, by_group: np.ndarray) -> Rows:
    """The groups are numbered from 0 without a gap, and `by_group` has the nodes in that order."""
    count = groups[by_group[-1]] + 1
    bounds, entry_of = np.zeros(count + 1, np.int64), np.full(count, -1)
    column, value = np.empty(len(graph.column), np.int32), np.empty(len(graph.column), np.float32)
    entries = 0
    for node in by_group:
        for tie in range(graph.bounds[node], graph.bounds[node + 1]):
            other = groups[graph.column[tie]]
            if entry_of[other] < bounds[groups[node]]:
                entry_of[other], column[entries], value[entries] = entries, other, 0
                entries += 1
            value[entry_of[other]] += graph.value[tie]
        bounds[groups[node] + 1] = entries
    return Rows(bounds, column[:entries], value[:entries])


@kernel
def _sweep(graph: Rows, group: np.ndarray, order: np.ndarray, resolution: float) -> np.ndarray:
    bounds, others, weights = graph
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
