"""Decide which of the sure links make up the tree."""

from collections import Counter

import numpy as np
from scipy.sparse.csgraph import connected_components

from clustering.text.word_classes import ADJECTIVE
from hierarchy.correlation import count_pairs
from hierarchy.statements import Reason
from hierarchy.terms import Terms

IN_VIEW = 15  # narrower terms
# "Lung cancer" under "cancer" tells a reader little. There is room for so many such leaves for each
# other link, in the tree and under a term, and for a few more under each term.
_OBVIOUS_SHARE, _OBVIOUS_ANYWAY = 0.5, 3
_SMALL_TREE = 20  # such links, which are always allowed
_LARGE_BRANCH, _DEFINED = 12, 3  # terms, of which one that a document defines counts for several
_EVERYDAY = 2.6  # the rarity of adjectives such as "great" and "terrible"
_LIKELY_KIND = 0.55  # a score


def prune(links: np.ndarray, subjects: list[int], terms: Terms) -> np.ndarray:
    """Tell which LINKs to keep. They are sure, best first, and none leads up from a subject."""
    term, concept = links["term"], links["concept"]
    inside = np.zeros(len(terms.names), bool)
    inside[subjects] = True
    while (reached := inside[concept] & ~inside[term]).any():
        inside[term[reached]] = True
    # Outside the subjects stay large branches, and what is defined: "Everest" is a "mountain".
    outside = ~inside[term]
    best = np.flatnonzero(outside)[np.unique(term[outside], return_index=True)[1]]
    graph = count_pairs(term[best], concept[best], (len(inside),) * 2)
    _, branch = connected_components(graph, directed=False)
    weight = np.where(links["reasons"][best, Reason.TITLE] > 0, _DEFINED, 1)
    sizes = np.bincount(branch[term[best]], weight, len(inside))
    keep = inside[concept]
    keep[best] = sizes[branch[term[best]]] >= _LARGE_BRANCH
    is_parent = np.bincount(concept[keep], minlength=len(inside)) > 0
    best = links[keep][np.unique(term[keep], return_index=True)[1]]
    return keep & ~np.isin(term, _crowding(best, is_parent, terms))


def _crowding(links: np.ndarray, is_parent: np.ndarray, terms: Terms) -> list[int]:
    """Return the leaves that add least to their branches, given each term's LINK in their order."""
    rows = links[["term", "concept", "score"]].tolist()
    pairs = ((set(terms.lemmas[term]), set(terms.lemmas[top])) for term, top, _ in rows)
    is_obvious = np.array([inner < outer for outer, inner in pairs], bool)
    telling = Counter(top for (_, top, _), plain in zip(rows, is_obvious, strict=True) if not plain)
    obvious: Counter[int] = Counter()
    children = Counter(top for term, top, _ in rows if is_parent[term])
    seen = {(top, terms.stems[term]) for term, top, _ in rows if is_parent[term]}
    is_stated = (links["reasons"][:, : Reason.HEAD].sum(axis=1) > 0).tolist()
    room = max(_OBVIOUS_SHARE * telling.total(), _SMALL_TREE)
    room -= int(np.count_nonzero(is_parent[links["term"]] & is_obvious))
    is_judged = ((terms.usage.kind == ADJECTIVE) & (terms.usage.rarity < _EVERYDAY))[terms.modifier]
    is_judged &= terms.modifier >= 0
    dropped = []
    for (term, top, score), plain, stated in zip(rows, is_obvious.tolist(), is_stated, strict=True):
        if is_parent[term]:
            continue
        if plain:
            fits = obvious[top] < max(_OBVIOUS_ANYWAY, _OBVIOUS_SHARE * telling[top])
            fits &= children[top] < IN_VIEW and room > 0 and not is_judged[term]
        else:
            fits = stated or score >= _LIKELY_KIND or children[top] < IN_VIEW
        # "Clustering" says nothing beside "cluster".
        if stated or (fits and (top, terms.stems[term]) not in seen):
            obvious[top] += plain
            room -= plain
            children[top] += 1
            seen.add((top, terms.stems[term]))
        else:
            dropped.append(term)
    return dropped
