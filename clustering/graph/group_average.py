"""Group Average Link: merge the two clusters whose members are most similar on average."""

import numpy as np


def group_average(graph: np.ndarray) -> np.ndarray:
    """Return a cluster number for each node of a symmetric graph with a zero diagonal.

    The paper gives no stopping rule. This one keeps the level of highest modularity, which needs
    neither a threshold nor the number of classes.
    """
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    nodes, total, top = len(graph), graph.sum(dtype=float), float(graph.max())
    groups = best = np.arange(nodes)
    if not total:
        return groups
    merges = linkage(top - squareform(graph, checks=False).astype(float), "average")
    sizes, degree = [1] * nodes, graph.sum(axis=1, dtype=float).tolist()
    modularity = highest = 0.0
    for (left, right), distance in zip(merges[:, :2].astype(int), merges[:, 2], strict=True):
        between = (top - distance) * sizes[left] * sizes[right]
        modularity += between - degree[left] * degree[right] / total
        groups = np.where((groups == left) | (groups == right), len(sizes), groups)
        sizes.append(sizes[left] + sizes[right])
        degree.append(degree[left] + degree[right])
        if modularity > highest:
            best, highest = groups, modularity
    return np.unique(best, return_inverse=True)[1]
