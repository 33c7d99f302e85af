"""An editor's changes to a hierarchy."""

from dataclasses import dataclass, replace

import numpy as np

from clustering.text import fold
from hierarchy.links import ADDED, LINK, without_cycles
from hierarchy.result import Hierarchy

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
    links = _with_links(hierarchy.links, _numbered(hierarchy, edits.added_links))

    hidden = [term for term in map(hierarchy.find, edits.hidden_terms) if term is not None]
    keep = ~np.isin(links["term"], hidden) & ~np.isin(links["concept"], hidden)
    related = hierarchy.related[~np.isin(hierarchy.related, hidden).any(axis=1)]
    for term, concept in _numbered(hierarchy, edits.hidden_links):
        keep &= (links["term"] != term) | (links["concept"] != concept)
        related = related[(related != sorted((term, concept))).any(axis=1)]
    links = links[keep]
    if edits.added_links:
        links = links[without_cycles(links["term"], links["concept"])]
    return replace(hierarchy, links=links, related=related, hidden=frozenset(hidden))


def _numbered(hierarchy: Hierarchy, pairs: Pairs) -> list[tuple[int, int]]:
    found = dict.fromkeys((hierarchy.find(term), hierarchy.find(top)) for term, top in pairs)
    return [(term, top) for term, top in found if term is not None and top is not None]


def _with_terms(hierarchy: Hierarchy, names: list[str]) -> Hierarchy:
    """Keep the ends of added links, even if the collection no longer uses them."""
    extra = list({fold(name): name for name in names if hierarchy.find(name) is None}.values())
    return replace(
        hierarchy,
        names=hierarchy.names + extra,
        documents=np.pad(hierarchy.documents, (0, len(extra))),
        ranks=np.pad(hierarchy.ranks, (0, len(extra))),
    )


def _with_links(links: np.ndarray, pairs: list[tuple[int, int]]) -> np.ndarray:
    """Put links first. One that was found anyway keeps its evidence."""
    added, keep = np.zeros(len(pairs), LINK), np.ones(len(links), bool)
    added["document"] = -1
    for row, (term, concept) in enumerate(pairs):
        same = (links["term"] == term) & (links["concept"] == concept)
        if same.any():
            added[row] = links[same][0]
        added["term"][row], added["concept"][row], added["score"][row] = term, concept, ADDED
        keep &= ~same
    return np.concatenate((added, links[keep]))
