"""The part of a hierarchy that is worth browsing: the best of its links."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from hierarchy.links import ADDED
from hierarchy.result import Hierarchy

MIN_SCORE = 0.5
# A second broader term must be nearly certain, for it shows the whole branch twice.
MIN_SECOND_SCORE = 0.85
MAX_BROADER = 2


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
        is_added = links["score"] == ADDED
        rows = np.flatnonzero(passes & ~is_added)

        self.hierarchy = hierarchy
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
        is_kind |= links["sections"] == 0  # moved up from a hidden term
        is_class = np.bincount(links["concept"], np.where(is_kind, 1, -1)) > 0
        is_member = is_kind | ~is_class[links["concept"]]
        self._members = _by_concept(links[is_member])
        self._company = set(links[["term", "concept"]][~is_member].tolist())

    def __contains__(self, term: int) -> bool:
        return term in self._rows or term in self._narrower or term in self.hierarchy.raised

    @property
    def links(self) -> np.ndarray:
        """The links in use, best first."""
        return self.hierarchy.links[
            sorted(r for rows in self._rows.values() for r in rows.values())
        ]

    @cached_property
    def roots(self) -> list[int]:
        """The terms with nothing above them, those with the largest branches first."""
        tops = (self._narrower.keys() | self.hierarchy.raised) - self._rows.keys()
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

    def count_narrower(self, term: int) -> int:
        return len(self._narrower.get(term, ()))

    def descendants(self, term: int, limit: int) -> list[int]:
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
    share = links["score"] * (0.2 + 0.4 * links["coverage"])
    weights = own
    for _ in range(3):
        weights = own + np.bincount(links["concept"], weights[links["term"]] * share, len(own))
    return weights * own
