"""Transitive links, and the paper's comparison of links with a reference hierarchy."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple, TypeVar

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from clustering.text import fold
from hierarchy.correlation import count_pairs
from hierarchy.result import Hierarchy

COVERAGES = (0.0, 0.2, 0.4, 0.6, 0.8, 0.99)

Term = TypeVar("Term")


class Comparison(NamedTuple):
    """How the links above one coverage compare with the reference."""

    transitive: bool
    transitive_reference: bool
    stable: bool
    coverage: float
    links: int
    shared: int
    precision: float
    recall: float


def transitive_links(direct: Mapping[tuple[Term, Term], float]) -> dict[tuple[Term, Term], float]:
    """Link the ends of every path, with the smallest coverage along the best one.

    >>> transitive_links({("a", "b"): 0.9, ("b", "c"): 0.5, ("a", "c"): 0.2})["a", "c"]
    0.5
    """
    graph = nx.DiGraph(list(direct))
    reach: dict[Term, dict[Term, float]] = {}
    for term in reversed(list(nx.topological_sort(graph))):
        best = reach[term] = {}
        for concept in graph[term]:
            for top, coverage in [(concept, 1.0), *reach[concept].items()]:
                best[top] = max(best.get(top, 0), min(coverage, direct[term, concept]))
    return {(term, top): value for term, best in reach.items() for top, value in best.items()}


def evaluate(hierarchy: Hierarchy, reference: Iterable[tuple[str, str]]) -> Iterator[Comparison]:
    """Compare the links among the terms of the matrix with pairs of (term, broader term).

    As in the paper, recall counts only the pairs whose terms are both in the matrix.
    """
    truths = _reference_links(hierarchy, reference)
    is_inside = hierarchy.ranks[hierarchy.links["term"]] > 0
    swept = hierarchy.links[is_inside & (hierarchy.links["coverage"] > 0)]
    for transitive, stable in product((False, True), repeat=2):
        chosen = swept[swept["stability"] == 1] if stable else swept
        links = {(t, c): value for t, c, value in chosen[["term", "concept", "coverage"]].tolist()}
        links = transitive_links(links) if transitive else links
        term, concept = np.array(list(links), int).reshape(-1, 2).T
        coverage = np.array(list(links.values()))
        for (closed, truth), floor in product(zip((False, True), truths, strict=True), COVERAGES):
            found = coverage > floor + 1e-6
            count, shared = int(found.sum()), int(truth[term, concept][found].sum())
            shares = (shared / max(int(total), 1) for total in (count, truth.sum()))
            yield Comparison(transitive, closed, stable, floor, count, shared, *shares)


def _reference_links(hierarchy: Hierarchy, reference: Iterable[tuple[str, str]]) -> np.ndarray:
    """Return the direct and the transitive reference, each as a square table over the matrix.

    A user's reference may hold cycles, and paths through words that are no terms here.
    """
    size = np.count_nonzero(hierarchy.ranks)
    number = {fold(name): term for term, name in enumerate(hierarchy.names[:size])}
    ends = [number.setdefault(fold(name), len(number)) for pair in reference for name in pair]
    lower, upper = np.array(ends, int).reshape(-1, 2).T
    graph = count_pairs(lower, upper, (len(number), len(number))).astype(float)
    truths = np.zeros((2, size, size), bool)
    truths[0][graph[:size, :size].nonzero()] = True
    for term in np.unique(lower[lower < size]):
        reached = breadth_first_order(graph, term, return_predecessors=False)
        truths[1, term, reached[reached < size]] = True
    truths[:, np.arange(size), np.arange(size)] = False
    return truths
