"""The terms to show beside a list of results."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, islice

import numpy as np

from clustering.text import Analysis
from hierarchy.phrases import count_spread
from hierarchy.scores import SURE
from hierarchy.tree import Tree

MAX_NEIGHBOURS = 8
MAX_BRANCHES = 6
MAX_TWIGS = 5
MIN_RELATED_SCORE = 0.4
MAX_PHRASES = 100  # that a search takes in beside its own words
_CANDIDATES = 80


@dataclass(frozen=True)
class Branch:
    name: str
    count: int  # results that mention the term
    children: tuple["Branch", ...] = ()
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class TermPanel:
    """The query's neighbours, if it is a term, and the branches that its results use."""

    term: str = ""
    broader: tuple[Branch, ...] = ()
    narrower: tuple[Branch, ...] = ()
    siblings: tuple[Branch, ...] = ()
    related: tuple[Branch, ...] = ()
    branches: tuple[Branch, ...] = ()
    below: int = 0  # narrower terms, on all levels
    included: int = 0  # those of them that a search can take in


def make_panel(
    tree: Tree, term: int | None, results: Analysis, overview: bool = False
) -> TermPanel:
    """Describe a term's place in the tree, and the results' use of the tree.

    No term is typical of an `overview` of the collection, so it gets the top of the tree.
    """
    hierarchy = tree.hierarchy
    counts = count_spread(*mentions_in(tree, results), len(hierarchy.names))

    def branch(number: int, children: Iterable[int] = ()) -> Branch:
        name, *aliases = hierarchy.spellings(number)
        return Branch(name, int(counts[number]), tuple(map(branch, children)), tuple(aliases))

    def most_used(numbers: list[int]) -> tuple[Branch, ...]:
        order = np.argsort(-counts[numbers], kind="stable")[:MAX_NEIGHBOURS]
        return tuple(branch(numbers[row]) for row in order.tolist())

    if overview:
        groups = _top_branches(tree, counts)
    else:
        groups = _used_branches(tree, counts, len(results), term)
    used = tuple(
        branch(top, sorted(below, key=lambda t: -counts[t])) for top, below in groups if below
    )
    if term is None:
        return TermPanel(branches=used)
    links, narrower = hierarchy.links_of(term), tree.members(term)
    # "War" heads a branch, yet it is a "conflict".
    left_out = links[(links["term"] == term) & (links["score"] >= SURE)]["concept"].tolist()
    broader = tree.groups(term) if tree.broader(term) else left_out[:1]
    # A sibling that no result mentions is likely to belong to another sense of the broader term.
    siblings = [t for above in broader[:1] for t in tree.members(above) if t != term and counts[t]]
    near = {*broader, *narrower, *siblings}
    likely = links[links["score"] >= MIN_RELATED_SCORE]
    nearly = (likely["term"] + likely["concept"] - term).tolist()
    related = [t for t in dict.fromkeys(hierarchy.related_to(term) + nearly) if t not in near]
    return TermPanel(
        term=hierarchy.names[term],
        broader=tuple(map(branch, broader)),
        narrower=most_used(narrower),
        siblings=most_used(siblings),
        related=most_used(related),
        branches=used,
        below=len(tree.descendants(term)),
        included=len(widening(tree, term)),
    )


def widening(tree: Tree, term: int) -> list[int]:
    """Return the narrower terms that a search for a term can take in, the nearest first."""
    below = tree.descendants(term, MAX_PHRASES)
    phrases = accumulate(len(tree.hierarchy.spellings(each)) for each in (term, *below))
    return below[: sum(count <= MAX_PHRASES for count in phrases) - 1]


def mentions_in(tree: Tree, results: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """Return the term and the result's position for each mention."""
    mentions = tree.hierarchy.lexicon.scan(results)
    position = np.repeat(np.arange(len(results)), np.diff(results.bounds))
    return mentions.term, position[mentions.start]


def _top_branches(tree: Tree, counts: np.ndarray) -> list[tuple[int, list[int]]]:
    """Return the first headings that the results mention, each with its first members."""

    def mentioned(terms: list[int], limit: int) -> list[int]:
        return list(islice((term for term in terms if counts[term]), limit))

    tops = mentioned(tree.roots, MAX_BRANCHES)
    return [(top, mentioned(tree.members(top), MAX_TWIGS)) for top in tops]


def _used_branches(
    tree: Tree, counts: np.ndarray, results: int, query: int | None
) -> list[tuple[int, list[int]]]:
    """Group the terms that are typical of the results under their broader terms."""
    used = np.flatnonzero(counts >= min(2, results))
    lift = counts[used] * tree.hierarchy.size / (results * tree.hierarchy.documents[used] + 1)
    interest = counts[used] * np.log1p(lift)
    best = np.argsort(-interest, kind="stable")[: 4 * _CANDIDATES]
    pairs = zip(used[best].tolist(), interest[best].tolist(), strict=True)
    values = dict([(t, value) for t, value in pairs if t in tree and t != query][:_CANDIDATES])

    twigs = defaultdict(list)
    for term in values:
        above = tree.groups(term)
        # The query's own narrower terms have their place in the panel already.
        if query not in above and (tops := [top for top in above if counts[top] > 1]):
            twigs[tops[0]].append(term)

    def worth(top: int) -> float:
        return values.get(top, 0) + sum(values[twig] for twig in twigs[top][:MAX_TWIGS])

    tops = sorted(twigs, key=worth, reverse=True)[:MAX_BRANCHES]
    return [(top, [t for t in twigs[top] if t not in tops][:MAX_TWIGS]) for top in tops]
