"""The hybrid similarity of chosen pairs of rows, for lists too long to compare all pairs."""

import numpy as np

from clustering.graph.suffix_tree import Edges
from clustering.text.kernels import kernel


@kernel
def pair_similarities(
    edges: Edges, unit: np.ndarray, others: np.ndarray, tree_share: float
) -> np.ndarray:
    """Return the similarity of each row i with each of `others[i]`. `unit` is `unit_weights`."""
    result = np.empty(others.shape, np.float32)
    own_uses, own_unit = np.zeros(edges.edges, np.float32), np.zeros(edges.edges, np.float32)
    for row in range(len(others)):
        own = range(edges.bounds[row], edges.bounds[row + 1])
        for entry in own:
            own_uses[edges.edge[entry]], own_unit[edges.edge[entry]] = (
                edges.uses[entry],
                unit[entry],
            )
        for place, other in enumerate(others[row]):
            cosine = matched = shared = np.float32(0)
            for entry in range(np.uint64(edges.bounds[other]), np.uint64(edges.bounds[other + 1])):
                path = np.uint64(edges.edge[entry])
                mine, theirs = own_uses[path], edges.uses[entry]
                cosine += own_unit[path] * unit[entry]
                matched += min(mine, theirs) / max(mine, theirs)
                shared += np.float32(mine > 0)
            tree = matched / max(edges.size[row] + edges.size[other] - shared, 1)
            result[row, place] = tree_share * tree + (1 - tree_share) * cosine
        for entry in own:
            own_uses[edges.edge[entry]] = own_unit[edges.edge[entry]] = 0
    return result
