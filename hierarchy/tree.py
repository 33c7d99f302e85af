"""The part of a hierarchy that is worth browsing: the best of its links."""

import sys
from collections import defaultdict
from functools import cached_property

import numpy as np

from hierarchy.links import ADDED
from hierarchy.result import Hierarchy
from hierarchy.scores import MIN_SCORE
from hierarchy.statements import Reason
from hierarchy.subjects import MAX_SUBJECTS

# A second broader term must be nearly certain, for it shows the whole branch twice.
MIN_SECOND_SCORE = 0.85
MAX_BROADER = 2
_KIND_SCORE = 0.7  # from which an unstated link is taken for a kind
# Of a narrower term's weight, its broader term gets the first share, and the second by coverage.
_ANY_SHARE, _COVERED_SHARE, _WEIGHED_LEVELS = 0.2, 0.4, 3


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
        passes &= (links["score"] >= MIN_SCORE) | ~np.isin(links["term"], hierarchy.subjects)
        is_added = links["score"] == ADDED
        rows = np.flatnonzero(passes & ~is_added)

        self.hierarchy = hierarchy
        # These are top terms even with nothing below them, unless the links are being sifted.
        lone = {*hierarchy.subjects.tolist(), *hierarchy.raised} - hierarchy.hidden
        self._lone = set() if min_coverage or min_stability else lone
        self._rows: dict[int, dict[int, int]] = defaultdict(dict)
        for row, (term, concept, score) in zip(
            rows.tolist(), links[["term", "concept", "score"]][rows].tolist(), strict=True
        ):
            chosen = self._rows[term]
            if not chosen or (len(chosen) < MAX_BROADER and score >= MIN_SECOND_SCORE):
                chosen[concept] = row
        self._drop_shortcuts()
        # An editor's links stand beside those that were found, and push none out.
        for row in np.flatnonzero(is_added)[::-1].tolist():
            term, concept = links[["term", "concept"]][row].tolist()
            self._rows[term] = {concept: row} | self._rows[term]
        links = self.links
        self._weights = _branch_weights(links, hierarchy.documents)
        # Large branches come first, but a doubtful link costs a branch much of its weight.
        order = np.argsort(-self._weights[links["term"]] * links["score"] ** 3, kind="stable")
        links = links[order]
        self._narrower = _by_concept(links)
        # Where most narrower terms are kinds, as under "river", "basin" is mere company.
        is_kind = links["reasons"].any(axis=1) | (links["score"] == ADDED)
        is_kind |= links["score"] >= _KIND_SCORE
        is_kind |= links["sections"] == 0  # moved up from a hidden term
        is_stated = links["reasons"][:, : Reason.HEAD].any(axis=1)
        is_class = np.bincount(links["concept"], np.where(is_stated, 1, -1)) > 0
        is_member = is_kind | ~is_class[links["concept"]]
        self._members = _by_concept(links[is_member])
        self._company = set(links[["term", "concept"]][~is_member].tolist())

    def __contains__(self, term: int) -> bool:
        return term in self._rows or term in self._narrower or term in self._lone

    @property
    def links(self) -> np.ndarray:
        """The links in use, best first."""
        return self.hierarchy.links[
            sorted(r for rows in self._rows.values() for r in rows.values())
        ]

    @cached_property
    def roots(self) -> list[int]:
        """The top terms, those with the largest branches first.

        They are the subjects and what an editor has put on top. Other branches fill any room left.
        """
        links = self.hierarchy.links
        chosen = {*self.hierarchy.subjects.tolist(), *links["concept"][links["score"] == ADDED]}
        spare = [top for top in self._tops if top not in chosen]
        chosen.update(spare[: max(MAX_SUBJECTS - len(self._tops) + len(spare), 0)])
        return [top for top in self._tops if top in chosen]

    @cached_property
    def other_tops(self) -> list[int]:
        """The heads of the branches that lie under no top term, the largest first."""
        roots = set(self.roots)
        return [top for top in self._tops if top not in roots]

    @cached_property
    def _tops(self) -> list[int]:
        tops = (self._narrower.keys() | self._lone) - self._rows.keys()
        return sorted(tops, key=lambda top: (-self._weights[top], top))

    def broader(self, term: int) -> list[int]:
        """Return the terms just above, the surest first."""
        return list(self._rows.get(term, ()))

    def narrower(self, term: int) -> list[int]:
        """Return the terms just below, those with large branches and sure links first."""
        return list(self._narrower.get(term, ()))

    def members(self, term: int) -> list[int]:
        """Return the narrower terms that a search for this one may stand for."""
        return list(self._members.get(term, ()))

    def groups(self, term: int) -> list[int]:
        """Return the broader terms that have this one among their members."""
        return [top for top in self._rows.get(term, ()) if (term, top) not in self._company]

    def link(self, term: int, concept: int) -> np.void:
        """Return the LINK by which a term stands under one of its broader terms."""
        return self.hierarchy.links[self._rows[term][concept]]

    def is_below(self, term: int, top: int) -> bool:
        """Tell whether any way leads up from a term to `top`."""
        level = {term}
        while level and top not in level:
            level = {concept for each in level for concept in self.broader(each)}
        return bool(level) and term != top

    def size(self, term: int) -> int:
        """Count the links below a term, on all levels."""
        return sum(1 + self.size(below) for below in self._narrower.get(term, ()))

    def count_narrower(self, term: int) -> int:
        return len(self._narrower.get(term, ()))

    def descendants(self, term: int, limit: int = sys.maxsize) -> list[int]:
        """Return up to `limit` members of a term, and their members, the nearest first."""
        found, seen = [term], {term}
        for above in found:
            members = self.members(above)
            found += (below for below in members if below not in seen)
            seen.update(members)
            if len(found) > limit:
                break
        return found[1 : limit + 1]

    def paths(self, term: int, limit: int = 8) -> list[list[int]]:
        """Return up to `limit` ways down from a root to the term."""
        done: list[list[int]] = []
        pending = [[term]]
        while pending and len(done) < limit:
            path = pending.pop()
            if above := self.broader(path[0]):
                pending += ([concept, *path] for concept in reversed(above))
            else:
                done.append(path)
        return done

    def _drop_shortcuts(self) -> None:
        """With helium under noble gas and that under gas, helium need not stand under gas."""
        for term, chosen in self._rows.items():
            if len(chosen) > 1:
                self._rows[term] = {
                    concept: row
                    for concept, row in chosen.items()
                    if not any(self.is_below(c, concept) for c in chosen)
                }


def _by_concept(links: np.ndarray) -> dict[int, list[int]]:
    below: dict[int, list[int]] = {}
    for term, concept in links[["term", "concept"]].tolist():
        below.setdefault(concept, []).append(term)
    return below


def _branch_weights(links: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """Return the size of each branch, in which a far or doubtful descendant counts for less."""
    own = np.log1p(documents)
    # Coverage tells a subject, such as "wing", from a mere head noun, such as "problem".
    share = links["score"] * (_ANY_SHARE + _COVERED_SHARE * links["coverage"])
    weights = own
    for _ in range(_WEIGHED_LEVELS):
        weights = own + np.bincount(links["concept"], weights[links["term"]] * share, len(own))
    return weights * own
