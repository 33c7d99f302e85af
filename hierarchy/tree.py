"""The part of a hierarchy that is worth browsing: its good links, with an editor's changes."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clustering.text import fold
from hierarchy.links import LINK, without_cycles
from hierarchy.result import Hierarchy

MIN_SCORE = 0.5
# A second broader term must be nearly certain, for it shows the whole branch twice.
MIN_SECOND_SCORE = 0.85
MAX_BROADER = 2
ADDED = 1.0  # the score of an editor's link; no other reaches it


@dataclass(frozen=True)
class Edits:
    """Changes by name, so that they fit any later hierarchy. A link is (term, broader term)."""

    hidden_terms: tuple[str, ...] = ()
    hidden_links: tuple[tuple[str, str], ...] = ()
    added_links: tuple[tuple[str, str], ...] = ()


def apply_edits(hierarchy: Hierarchy, edits: Edits) -> Hierarchy:
    """Return the hierarchy as edited. An added link overrules any that runs against it."""
    if edits == Edits():
        return hierarchy
    # A term of an added link stays even if the collection no longer uses it.
    wanted = {fold(name): name for link in edits.added_links for name in link}
    extra = [name for key, name in wanted.items() if key not in hierarchy.numbers]
    hierarchy = replace(
        hierarchy,
        names=hierarchy.names + extra,
        documents=np.pad(hierarchy.documents, (0, len(extra))),
        ranks=np.pad(hierarchy.ranks, (0, len(extra))),
    )

    def numbered(pairs: tuple[tuple[str, str], ...]) -> list[list[int]]:
        found = ([hierarchy.numbers.get(fold(name), -1) for name in pair] for pair in pairs)
        return [pair for pair in found if -1 not in pair]

    links = hierarchy.links
    keep = np.ones(len(links), bool)
    added = np.zeros(len(edits.added_links), LINK)
    added["document"] = -1
    for row, (term, concept) in enumerate(numbered(edits.added_links)):
        same = (links["term"] == term) & (links["concept"] == concept)
        if same.any():
            added[row] = links[same][0]
        added["term"][row], added["concept"][row], added["score"][row] = term, concept, ADDED
        keep &= ~same
    links = np.concatenate((added, links[keep]))

    hidden = [hierarchy.numbers.get(fold(name), -1) for name in edits.hidden_terms]
    keep = ~np.isin(links["term"], hidden) & ~np.isin(links["concept"], hidden)
    related = hierarchy.related[~np.isin(hierarchy.related, hidden).any(axis=1)]
    for term, concept in numbered(edits.hidden_links):
        keep &= (links["term"] != term) | (links["concept"] != concept)
        related = related[(related != sorted((term, concept))).any(axis=1)]
    links = links[keep]
    if len(added):
        links = links[without_cycles(links["term"], links["concept"])]
    return replace(hierarchy, links=links, related=related, hidden=frozenset(hidden))


class Tree:
    """Each term under its best one or two broader terms. Terms are numbers of the hierarchy."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        min_score: float = MIN_SCORE,
        min_coverage: float = 0,
        min_stability: float = 0,
    ) -> None:
        links = hierarchy.links
        passes = links["score"] >= min_score
        # Both are ratios of small whole numbers, which float32 may round down.
        passes &= links["coverage"] >= min_coverage - 1e-6
        passes &= links["stability"] >= min_stability - 1e-6
        passes &= links["reasons"].any(axis=1) | ~hierarchy.is_related(links)
        rows = np.flatnonzero(passes | (links["score"] == ADDED))

        self.hierarchy = hierarchy
        self._rows: dict[int, dict[int, int]] = defaultdict(dict)
        for row, (term, concept, score) in zip(
            rows.tolist(), links[["term", "concept", "score"]][rows].tolist(), strict=True
        ):
            chosen = self._rows[term]
            has_room = len(chosen) < MAX_BROADER and score >= MIN_SECOND_SCORE
            if not chosen or has_room or score == ADDED:
                chosen[concept] = row
        self._drop_shortcuts()
        self._narrower: dict[int, list[int]] = defaultdict(list)
        for term, concepts in self._rows.items():
            for concept in concepts:
                self._narrower[concept].append(term)

    def __contains__(self, term: int) -> bool:
        return term in self._rows or term in self._narrower

    @property
    def links(self) -> np.ndarray:
        """The links in use, best first."""
        return self.hierarchy.links[
            sorted(r for rows in self._rows.values() for r in rows.values())
        ]

    @cached_property
    def roots(self) -> list[int]:
        """The terms with nothing above them, those with the largest branches first."""
        return self._by_weight([term for term in self._narrower if term not in self._rows])

    def broader(self, term: int) -> list[int]:
        """Return the terms just above, the surest first."""
        return list(self._rows.get(term, ()))

    def narrower(self, term: int) -> list[int]:
        """Return the terms just below, those with the largest branches first."""
        return self._by_weight(self._narrower.get(term, []))

    def count_narrower(self, term: int) -> int:
        return len(self._narrower.get(term, ()))

    def descendants(self, term: int, limit: int) -> list[int]:
        """Return up to `limit` terms below, the nearest first."""
        found, seen = [term], {term}
        for above in found:
            found += (below for below in self.narrower(above) if below not in seen)
            seen.update(self._narrower.get(above, ()))
            if len(found) > limit:
                break
        return found[1 : limit + 1]

    def paths(self, term: int, limit: int = 8) -> list[list[int]]:
        """Return up to `limit` ways down from a root to the term."""
        done, pending = [], [[term]]
        while pending and len(done) < limit:
            path = pending.pop()
            if above := self.broader(path[0]):
                pending += ([concept, *path] for concept in reversed(above))
            else:
                done.append(path)
        return done

    def _drop_shortcuts(self) -> None:
        """With helium under noble gas and that under gas, helium need not stand under gas."""
        scores = self.hierarchy.links["score"]
        for term, chosen in self._rows.items():
            if len(chosen) > 1:
                higher = {t for c in chosen for path in self.paths(c) for t in path[:-1]}
                self._rows[term] = {
                    c: row for c, row in chosen.items() if c not in higher or scores[row] == ADDED
                }

    def _by_weight(self, terms: list[int]) -> list[int]:
        return sorted(terms, key=lambda term: (-self._weights[term], term))

    @cached_property
    def _weights(self) -> list[float]:
        """The size of each branch, in which a far or doubtful descendant counts for less."""
        links, size = self.links, len(self.hierarchy.names)
        own = np.log1p(self.hierarchy.documents)
        weights = own
        for _ in range(3):
            passed = weights[links["term"]] * links["score"] / 2
            weights = own + np.bincount(links["concept"], passed, size)
        return weights.tolist()
