"""Part some rows into groups: exactly for a short list, and from a sample for a long one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clustering.graph.group_average import group_average
from clustering.graph.majorclust import majorclust, renumber, shuffled, two_step
from clustering.graph.merging import attraction_of, merge_attracted, merge_meanings
from clustering.graph.similarity import blend, directions, similarity_graph, unit_weights
from clustering.graph.suffix_tree import Edges
from clustering.options import Options, Vectors
from clustering.text.kernels import kernel

EXACT_ROWS, MAX_SAMPLE = 300, 1000
SETTLING_ROUNDS, SPREADING_ROUNDS = 2, 3
NEIGHBOURS = 10
STRAY = 0.15  # a row with less than this of its group's mean attraction is in no group


class Grouping(NamedTuple):
    """For each row, its group (from 0, or -1 for none) and how strongly that attracts it."""

    groups: np.ndarray
    fit: np.ndarray


class Plan(NamedTuple):
    """How one call of `group_rows` differs from the next."""

    meanings: bool = False  # keep together the facets of each meaning of the query
    nearest: bool = False  # tie each row to its nearest neighbours only
    share: float = 1  # merge the groups until this share of them is left


def sample_size(rows: int, options: Options) -> int:
    """Return how many rows are compared pair by pair. The pairs grow as the list does."""
    least = MAX_SAMPLE if options.paper else EXACT_ROWS
    return rows if options.exact else min(rows, max(least, int(10 * math.sqrt(rows))), MAX_SAMPLE)


def group_rows(edges: Edges, vectors: Sequence[Vectors], options: Options, plan: Plan) -> Grouping:
    """Find the groups."""
    rows = len(edges.size)
    size = sample_size(rows, options)
    if size == rows:
        return _group_exactly(edges, vectors, options, plan)
    sample = shuffled(rows)[:size]
    groups = np.full(rows, -1)
    groups[sample] = _group_exactly(edges.take(sample), take(vectors, sample), options, plan).groups
    return _spread(edges, vectors, groups, options)


def take(vectors: Sequence[Vectors], rows: np.ndarray) -> list[Vectors]:
    """Return some rows of each set of vectors."""
    return [each._replace(values=each.values[rows]) for each in vectors]


def _group_exactly(
    edges: Edges, vectors: Sequence[Vectors], options: Options, plan: Plan
) -> Grouping:
    graph = similarity_graph(edges, vectors, options)
    if plan.nearest and not options.paper:
        _keep_nearest(graph)
    ties = graph if options.paper else two_step(graph)
    if options.algorithm == "majorclust":
        groups = majorclust(ties, centred=not options.paper)
    else:
        groups = group_average(ties)
    if not options.paper:
        groups = merge_attracted(ties, groups)
        if plan.meanings:
            groups = merge_meanings(edges, vectors, groups)
    if plan.share < 1:
        found = (np.bincount(groups) > 1).sum()
        groups = merge_attracted(ties, groups, max(2, int(found * plan.share)))
    if options.paper:
        return Grouping(groups, attraction_of(graph, groups)[groups, np.arange(len(groups))])
    for _ in range(SETTLING_ROUNDS):
        groups = renumber(_settle(attraction_of(graph, groups), groups))
    return Grouping(*_drop_strays(attraction_of(graph, groups), groups))


def _keep_nearest(graph: np.ndarray) -> None:
    """Long texts all share something, and those weak ties would bury the small meanings."""
    count = min(max(len(graph) // 20, NEIGHBOURS), len(graph))
    near = graph >= np.partition(graph, -count, axis=1)[:, -count, None]
    graph *= near | near.T


def _spread(
    edges: Edges, vectors: Sequence[Vectors], groups: np.ndarray, options: Options
) -> Grouping:
    """Let all rows join the groups of a sample, and settle there.

    A row's cosines with a group add up to one product with the group's sum, so the work grows
    with the words of the list, not with its pairs.
    """
    rows = len(groups)
    if groups.max() < 0:
        return Grouping(groups, np.zeros(rows, np.float32))
    holders = np.bincount(edges.edge, minlength=edges.edges)
    unit = unit_weights(edges.bounds, edges.edge, edges.weight, holders, options.paper)
    units = [directions(each.values) for each in vectors]

    def attraction(groups: np.ndarray) -> np.ndarray:
        summed = _cosine_sums(edges.bounds, edges.edge, unit, edges.edges, groups)
        for values, each in zip(units, vectors, strict=True):
            members = (groups == np.arange(len(summed))[:, None]).astype(np.float32)
            # So scaled, the power in `blend` grows with a group's size as a sum does.
            sizes = np.maximum(members.sum(axis=1, keepdims=True), 1)
            centres = members @ values / sizes ** (1 - 1 / each.power)
            blend(summed, centres @ values.T, each)
        return summed

    for _ in range(SPREADING_ROUNDS):
        last = attraction(groups)
        groups = _settle(last, groups)
    return Grouping(*_drop_strays(last, groups))


@kernel
def _cosine_sums(
    bounds: np.ndarray, edge: np.ndarray, unit: np.ndarray, edges: int, groups: np.ndarray
) -> np.ndarray:
    """Return the sum of each row's cosines with the other rows of each group, (groups, rows)."""
    count = groups.max() + 1
    width = (count + 15) // 16 * 16  # whole vector registers
    sums = np.zeros((edges, width), np.float32)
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
            result[other, row] = line[other] if line[other] > 1e-4 else 0
    return result


@kernel
def _settle(attraction: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Move each row to the group whose centre is nearest by cosine, as kernel k-means does."""
    squares, sizes = np.zeros(len(attraction), np.float32), np.zeros(len(attraction), np.int64)
    for row, group in enumerate(groups):
        if group >= 0:
            squares[group] += attraction[group, row] + 0.5  # the diagonal, which is not stored
            sizes[group] += 1
    settled, nearest = groups.copy(), np.zeros(len(groups), np.float32)
    for group in range(len(attraction)):
        if sizes[group] > 1:
            scale = np.float32(1 / np.sqrt(squares[group]))
            for row in range(len(groups)):
                cosine = attraction[group, row] * scale
                settled[row] = group if cosine > nearest[row] else settled[row]
                nearest[row] = max(cosine, nearest[row])
    return settled


@kernel
def _drop_strays(attraction: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    fit, kept = np.zeros(len(groups), np.float32), groups.copy()
    sums, sizes = np.zeros(len(attraction), np.float32), np.zeros(len(attraction), np.int64)
    for row, group in enumerate(groups):
        if group >= 0:
            fit[row] = attraction[group, row]
            sums[group], sizes[group] = sums[group] + fit[row], sizes[group] + 1
    for row, group in enumerate(groups):
        if group >= 0 and fit[row] * sizes[group] <= STRAY * sums[group]:
            kept[row] = -1
    return renumber(kept), fit
