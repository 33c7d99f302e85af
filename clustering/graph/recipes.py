"""The two ways from a list's words to its groups: the paper's own, and the default.

The paper is Meyer zu Eißen, Stein and Potthast, "The Suffix Tree Document Model Revisited" (2005).
docs/how-it-works.md sets the two side by side.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from clustering.graph.grain import Grain
from clustering.graph.group_average import group_average
from clustering.graph.majorclust import majorclust, renumber, two_step
from clustering.graph.merging import merge_attracted, merge_down_to, merge_meanings
from clustering.graph.settling import Partition, attraction_of, drop_strays, settle
from clustering.graph.similarity import (
    DEFAULT_WEIGHTING,
    PAPER_WEIGHTING,
    Weighting,
    keep_nearest,
    sharpen,
    similarities,
    with_vectors,
)
from clustering.graph.suffix_tree import Edges, SuffixTree, paper_edges
from clustering.options import Options, Vectors
from clustering.prepare.content import Content

FINER = 1.25  # the first cut's resolution: groups can be merged afterwards, but not parted
SETTLING_ROUNDS = 2  # a third moves hardly a row


class Recipe(NamedTuple):
    """The steps in which the two differ."""

    model: Callable[[Content, SuffixTree], Edges]
    weighting: Weighting
    partition: Callable[[Edges, Sequence[Vectors], Options, Grain], Partition]
    exact_rows: int  # up to so many, every pair is compared
    largest_share: float  # a group with more of the grouped rows gives way to its parts


def _paper_partition(
    edges: Edges, vectors: Sequence[Vectors], options: Options, grain: Grain
) -> Partition:
    graph = with_vectors(similarities(edges, options, PAPER_WEIGHTING), vectors)
    groups = merge_down_to(grain.share, graph, _cut(graph, options, resolution=0))
    return Partition(groups, attraction_of(graph, groups)[groups, np.arange(len(groups))])


def _default_partition(
    edges: Edges, vectors: Sequence[Vectors], options: Options, grain: Grain
) -> Partition:
    graph = with_vectors(sharpen(similarities(edges, options)), vectors)
    if grain.neighbours:
        graph = keep_nearest(graph, grain.neighbours)
    ties = two_step(graph)
    groups = _cut(ties, options, FINER * grain.resolution)
    groups = merge_attracted(ties, groups, grain.resolution)
    if grain.meanings:
        groups = merge_meanings(edges, vectors, groups)
    groups = merge_down_to(grain.share, ties, groups)
    for _ in range(SETTLING_ROUNDS):
        groups = renumber(settle(attraction_of(graph, groups), groups))
    return drop_strays(attraction_of(graph, groups), groups)


def _cut(graph: np.ndarray, options: Options, resolution: float) -> np.ndarray:
    if options.algorithm == "majorclust":
        return majorclust(graph, resolution)
    return group_average(graph)


PAPER = Recipe(
    model=lambda content, tree: paper_edges(content),
    weighting=PAPER_WEIGHTING,
    partition=_paper_partition,
    exact_rows=1000,
    largest_share=1,
)
DEFAULT = Recipe(
    model=lambda content, tree: tree.edges,
    weighting=DEFAULT_WEIGHTING,
    partition=_default_partition,
    exact_rows=300,
    largest_share=0.92,
)


def recipe_of(options: Options) -> Recipe:
    """Return the recipe that the options ask for."""
    return PAPER if options.paper else DEFAULT
