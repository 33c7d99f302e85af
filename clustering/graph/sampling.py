"""Partition a short list exactly, and a long one from a sample."""

import math
from collections.abc import Sequence

import numpy as np

from clustering.graph.grain import Grain
from clustering.graph.majorclust import shuffled
from clustering.graph.recipes import recipe_of
from clustering.graph.settling import Partition, drop_strays, settle
from clustering.graph.similarity import Weighting, blend, directions, unit_weights
from clustering.graph.suffix_tree import Edges
from clustering.options import Options, Vectors
from clustering.text.kernels import kernel

# A sample has SAMPLE_FACTOR × √rows, so that its pairs grow as the list does.
SAMPLE_FACTOR, MAX_SAMPLE = 10, 1000
SPREADING_ROUNDS = 3  # the first places the other rows, and two more let them settle
_LANES = 16  # numbers in a vector register
_ROUNDING = 1e-4  # what is left of a sum once a row's own part is taken off


def partition(
    edges: Edges, vectors: Sequence[Vectors], options: Options, grain: Grain
) -> Partition:
    """Find the groups of some rows."""
    rows, recipe = len(edges.size), recipe_of(options)
    size = min(max(recipe.exact_rows, int(SAMPLE_FACTOR * math.sqrt(rows))), MAX_SAMPLE)
    size = int(size * grain.sample)
    if options.exact or rows <= size:
        return recipe.partition(edges, vectors, options, grain)
    sample, groups = shuffled(rows)[:size], np.full(rows, -1)
    groups[sample], _ = recipe.partition(edges.take(sample), take(vectors, sample), options, grain)
    return _spread(edges, vectors, groups, recipe.weighting)


def take(vectors: Sequence[Vectors], rows: np.ndarray) -> list[Vectors]:
    """Return some rows of each set of vectors."""
    return [each._replace(values=each.values[rows]) for each in vectors]


def _spread(
    edges: Edges, vectors: Sequence[Vectors], groups: np.ndarray, weighting: Weighting
) -> Partition:
    """Let all rows join the groups of a sample, and settle there.

    A row's cosines with a group add up to one product with the group's sum, so the work grows
    with the words of the list, not with its pairs.
    """
    rows = len(groups)
    if groups.max() < 0:
        return Partition(groups, np.zeros(rows, np.float32))
    unit = unit_weights(edges, weighting)
    units = [directions(each.values) for each in vectors]

    def attraction(groups: np.ndarray) -> np.ndarray:
        summed = _cosine_sums(edges, unit, groups)
        for values, each in zip(units, vectors, strict=True):
            members = (groups == np.arange(len(summed))[:, None]).astype(np.float32)
            # So scaled, the power in `blend` grows with a group's size as a sum does.
            sizes = np.maximum(members.sum(axis=1, keepdims=True), 1)
            centres = members @ values / sizes ** (1 - 1 / each.power)
            blend(summed, centres @ values.T, each)
        return summed

    for _ in range(SPREADING_ROUNDS):
        last = attraction(groups)
        groups = settle(last, groups)
    return drop_strays(last, groups)


@kernel
def _cosine_sums(edges: Edges, unit: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the sum of each row's cosines with the other rows of each group, (groups, rows)."""
    bounds, edge, count = edges.bounds, edges.edge, groups.max() + 1
    width = (count + _LANES - 1) // _LANES * _LANES
    sums = np.zeros((edges.edges, width), np.float32)
    for row, group in enumerate(groups):
        if group >= 0:
            for entry in range(bounds[row], bounds[row + 1]):
                sums[edge[entry], group] += unit[entry]
    result, line = np.empty((count, len(groups)), np.float32), np.empty(width, np.float32)
    for row, group in enumerate(groups):
        line[:] = 0
        for entry in range(bounds[row], bounds[row + 1]):
            weight = unit[entry]
            if weight:
                path = np.uint64(edge[entry])
                for other in range(width):
                    line[other] += weight * sums[path, other]
                line[max(group, 0)] -= weight * weight * (group >= 0)
        for other in range(count):
            result[other, row] = line[other] if line[other] > _ROUNDING else 0
    return result
