"""Transitive links, and the paper's comparison of links with a reference hierarchy."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple, TypeVar

import networkx as nx

from clustering.text import fold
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
    """Compare the links that the sweep found with pairs of (term, broader term).

    As in the paper, recall counts only the pairs whose terms are both in the matrix.
    """
    graph = nx.DiGraph((fold(term), fold(concept)) for term, concept in reference)
    number = {key: n for key, n in hierarchy.numbers.items() if hierarchy.ranks[n] and key in graph}
    # A user's reference may hold cycles, and paths through words that are no terms here.
    truth = {
        closed: {
            (number[term], number[top])
            for term in number
            for top in (nx.descendants(graph, term) if closed else graph[term])
            if top in number and top != term
        }
        for closed in (False, True)
    }
    swept = hierarchy.links[hierarchy.links["coverage"] > 0]
    for transitive, stable in product((False, True), repeat=2):
        chosen = swept[swept["stability"] == 1] if stable else swept
        links = {(t, c): value for t, c, value in chosen[["term", "concept", "coverage"]].tolist()}
        links = transitive_links(links) if transitive else links
        for closed, floor in product((False, True), COVERAGES):
            found = {pair for pair, coverage in links.items() if coverage > floor + 1e-6}
            shared = len(found & truth[closed])
            shares = (shared / max(len(each), 1) for each in (found, truth[closed]))
            yield Comparison(transitive, closed, stable, floor, len(found), shared, *shares)
