"""An editor's changes to a hierarchy."""

from dataclasses import dataclass, replace

import numpy as np

from clustering.text import fold
from hierarchy.links import ADDED, LINK, without_cycles
from hierarchy.result import Hierarchy
from hierarchy.tree import Tree

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Edits:
    """Changes by name, so that they fit any later hierarchy. A link is (term, broader term)."""

    hidden_terms: tuple[str, ...] = ()
    hidden_links: Pairs = ()
    added_links: Pairs = ()


def apply_edits(hierarchy: Hierarchy, edits: Edits) -> Hierarchy:
    """Return the hierarchy as edited. An added link overrules any that runs against it."""
    if edits == Edits():
        return hierarchy
    hierarchy = _with_terms(hierarchy, [name for link in edits.added_links for name in link])
    hierarchy = _without_links(hierarchy, edits.hidden_links)
    if edits.added_links:
        added = dict.fromkeys(_numbered(hierarchy, edits.added_links), ADDED)
        links = _with_links(hierarchy.links, added)
        hierarchy = replace(hierarchy, links=links[without_cycles(links["term"], links["concept"])])
    hidden = {term for term in map(hierarchy.find, edits.hidden_terms) if term is not None}
    # A link that has moved up can be hidden like any other.
    return _without_links(_without_terms(hierarchy, hidden), edits.hidden_links)


def _without_links(hierarchy: Hierarchy, pairs: Pairs) -> Hierarchy:
    links, related = hierarchy.links, hierarchy.related
    keep = np.ones(len(links), bool)
    for term, concept in _numbered(hierarchy, pairs):
        keep &= (links["term"] != term) | (links["concept"] != concept)
        related = related[(related != sorted((term, concept))).any(axis=1)]
    return replace(hierarchy, links=links[keep], related=related)


def _without_terms(hierarchy: Hierarchy, hidden: set[int]) -> Hierarchy:
    """Hide terms. What stood under one moves up to the nearest term that is left, or to the top."""
    if not hidden:
        return hierarchy
    tree = Tree(hierarchy)

    def left_above(term: int) -> list[int]:
        return [
            t for top in tree.broader(term) for t in (left_above(top) if top in hidden else [top])
        ]

    moved: dict[tuple[int, int], float] = {}
    raised = set()
    for gone in sorted(hidden):
        for term in sorted(set(tree.narrower(gone)) - hidden):
            moved |= {(term, top): tree.link(term, gone)["score"] for top in left_above(gone)}
            if not left_above(term):
                raised.add(term)
    links = _with_links(hierarchy.links, moved)
    ends = list(hidden)
    links = links[~np.isin(links["term"], ends) & ~np.isin(links["concept"], ends)]
    related = hierarchy.related[~np.isin(hierarchy.related, ends).any(axis=1)]
    return replace(
        hierarchy, links=links, related=related, hidden=frozenset(hidden), raised=frozenset(raised)
    )


def _numbered(hierarchy: Hierarchy, pairs: Pairs) -> list[tuple[int, int]]:
    found = dict.fromkeys((hierarchy.find(term), hierarchy.find(top)) for term, top in pairs)
    return [(term, top) for term, top in found if term is not None and top is not None]


def _with_terms(hierarchy: Hierarchy, names: list[str]) -> Hierarchy:
    """Keep the ends of added links, even if the collection no longer uses them."""
    extra = list({fold(name): name for name in names if hierarchy.find(name) is None}.values())
    return replace(
        hierarchy,
        names=hierarchy.names + extra,
        aliases=hierarchy.aliases + [()] * len(extra),
        documents=np.pad(hierarchy.documents, (0, len(extra))),
        ranks=np.pad(hierarchy.ranks, (0, len(extra))),
    )


def _with_links(links: np.ndarray, scores: dict[tuple[int, int], float]) -> np.ndarray:
    """Give pairs of (term, concept) at least these scores. A known link keeps its evidence."""
    added = np.zeros(len(scores), LINK)
    added["term"], added["concept"] = np.array(list(scores), int).reshape(-1, 2).T
    added["score"], added["document"] = list(scores.values()), -1
    links = np.concatenate((links, added))
    pairs = links["term"].astype(np.int64) << 32 | links["concept"]
    _, first, pair = np.unique(pairs, return_index=True, return_inverse=True)
    np.maximum.at(links["score"], first[pair], links["score"].copy())
    links = links[np.sort(first)]
    return links[np.argsort(-links["score"], kind="stable")]
