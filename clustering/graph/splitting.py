"""Decide which groups are shown at each of the two levels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, pairwise

import numpy as np

from clustering.graph.grain import BROAD, SUBCATEGORIES, Grain
from clustering.graph.recipes import recipe_of
from clustering.graph.sampling import partition, take
from clustering.graph.settling import Partition
from clustering.graph.suffix_tree import Edges
from clustering.options import Options, Vectors
from clustering.prepare.content import Content
from clustering.prepare.copies import is_one_story

LARGE = 10  # distinct results in a category that gets subcategories
STEP = 1.6  # the ratio of the numbers of categories at neighbouring granularities
PAIRS_BELOW = 150  # among more results, two that are alike are no category
_FEW = 3  # in a group of so few distinct results, one with many copies makes it a single story


@dataclass(frozen=True)
class Splitter:
    """Makes groups, largest first. A group is an array of rows, most typical first."""

    content: Content
    edges: Edges
    vectors: Sequence[Vectors]
    options: Options

    def categories(self, grain: Grain) -> list[np.ndarray]:
        """Return the top level."""
        rows, ratio = np.arange(len(self.content)), STEP**self.options.granularity
        found = partition(self.edges, self.vectors, self.options, grain._replace(share=ratio))
        groups, most = self._listed(rows, found), recipe_of(self.options).largest_share
        if groups and len(groups[0]) > most * sum(map(len, groups)):
            whole = groups[:1] if len(groups[0]) < len(rows) else []
            groups = (self.facets(groups[0]) or whole) + groups[1:]
        return self._split_largest(groups, len(groups) * ratio)

    def subcategories(self, rows: np.ndarray) -> list[np.ndarray]:
        """Return the parts of a category, if it is large."""
        return self.facets(rows, SUBCATEGORIES) if len(rows) >= LARGE else []

    def facets(self, rows: np.ndarray, grain: Grain = BROAD) -> list[np.ndarray]:
        """Group some rows as a list of their own, in which what they all share counts little."""
        rows = np.sort(rows)
        found = partition(self.edges.take(rows), take(self.vectors, rows), self.options, grain)
        parts = self._listed(rows, found)
        return parts if len(parts) > 1 else []

    def _split_largest(self, groups: list[np.ndarray], wanted: float) -> list[np.ndarray]:
        whole: list[np.ndarray] = []
        groups = sorted(groups, key=len, reverse=True)
        while groups and len(groups) + len(whole) < wanted:
            largest, *groups = groups
            parts = self.facets(largest)
            groups = sorted(groups + parts, key=len, reverse=True)
            whole += [] if parts else [largest]
        return sorted(whole + groups, key=len, reverse=True)

    def _listed(self, rows: np.ndarray, found: Partition) -> list[np.ndarray]:
        in_order = rows[np.lexsort((-found.fit, found.groups))]
        ends = np.bincount(found.groups + 1).cumsum().tolist()
        least = max(self.options.min_size, 2 if len(rows) < PAIRS_BELOW else 3)
        groups = [in_order[start:end] for start, end in pairwise(ends) if end - start >= least]
        return sorted(filterfalse(self._one_story, groups), key=len, reverse=True)

    def _one_story(self, rows: np.ndarray) -> bool:
        edges, copies = self.edges, self.content.copies
        if copies and len(rows) <= _FEW:
            counts = [len(copies.get(at, ())) + 1 for at in self.content.positions[rows].tolist()]
            if max(counts) > max(sum(counts) / 2, 2):
                return True
        return is_one_story(rows, edges.bounds, edges.edge, edges.size, self._zeros)

    @cached_property
    def _zeros(self) -> np.ndarray:
        return np.zeros(self.edges.edges, np.uint8)
