"""Order a search's results: full matches, and after too few of those, partial and near ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from searchui.index.engine import Hits, Order, Reader, TermOrder
from searchui.index.fields import Field
from searchui.index.likeness import resembling
from searchui.index.meaning import FULL_WEIGHT, VectorSource, fuse, least_nearness, smooth
from searchui.index.planning import Plan
from searchui.index.profile import Profile
from searchui.index.tree import EVERYTHING, All, AnyOf, Keys, Query

# With fewer full matches than this, others follow them.
ENOUGH_MATCHES = 10
FEEDBACK_DOCUMENTS = 5
# Meaning reorders this many of the best by words, whatever the limit, so that a longer list begins
# as a shorter one does.
POOL = 200
# So many of the nearest documents join them, from so many that the conditions have yet to pass.
NEAREST, NEAREST_TRIED = 50, 1000

# Gives the texts of the documents with these keys, in the same order.
Texts = Callable[[list[int]], list[str]]


class Ranking(NamedTuple):
    hits: Hits  # its total counts the documents that `query` matches, and so no near one
    query: Query  # without the narrowing
    full_matches: int
    near: frozenset[int] = frozenset()  # keys of listed documents that are only near in meaning


@dataclass(frozen=True)
class Ranker:
    """Ranks the matches of one query that also match all of `narrowing`."""

    asked: Plan
    narrowing: tuple[Query, ...]
    profile: Profile
    reader: Reader
    texts_of: Texts
    vectors: VectorSource | None

    def rank(self, limit: int, order: Order | TermOrder) -> Ranking:
        strict, relaxed, by_score = self.asked.strict, self.asked.relaxed, order == Order.RELEVANCE
        # One word is looked up. It says too little to tell its uses apart by meaning.
        if by_score and len(self.asked.loose_words) > 1 and self._query_vector is not None:
            full = self._with_meaning(self._search(strict, max(limit, POOL)), limit)
        else:
            full = self._search(strict, limit, order)
        # Narrowing a long list down to a few results must not bring in others.
        if (
            not (relaxed or self.asked.loose_words)
            or full.total >= ENOUGH_MATCHES
            or (self.narrowing and self.reader.counts([strict])[0] >= ENOUGH_MATCHES)
        ):
            return Ranking(full, strict, full.total)

        partial = replace(relaxed, excluded=(*relaxed.excluded, strict)) if relaxed else None
        near: frozenset[int] = frozenset()
        if by_score and self._query_vector is not None:
            rest, near = self._by_words_and_meaning(partial, self._query_vector, limit)
        elif partial:
            rest = self._search(self._with_feedback(partial) if by_score else partial, limit, order)
        else:
            return Ranking(full, strict, full.total)
        hits = _followed_by(full, rest, limit)
        query = AnyOf((strict, relaxed)) if relaxed else strict
        return Ranking(hits, query, full.total, near.intersection(hits.keys))

    def _search(self, query: Query, limit: int, order: Order | TermOrder = Order.RELEVANCE) -> Hits:
        return self.reader.search(All((query, *self.narrowing)), limit, order)

    @cached_property
    def _query_vector(self) -> np.ndarray | None:
        """A query has no meaning unless half its words are in the language or the collection."""
        forms = [word.form for word in self.asked.loose_words if word.form.isalpha()]
        if not (self.vectors and forms):
            return None
        unknown = [form for form in forms if form not in self.profile.language.rarities]
        if 2 * self.reader.frequencies(Field.FORMS, unknown).count(0) > len(forms):
            return None
        words = (word for word in self.asked.words if word.field in (None, Field.TITLE, Field.TEXT))
        return self.vectors.of_query(" ".join(word.written for word in words))

    def _vectors_of(self, keys: Sequence[int], like: np.ndarray) -> np.ndarray:
        found = self.vectors.of_documents(keys) if self.vectors else None
        return np.zeros((len(keys), len(like)), np.float32) if found is None else found

    def _with_meaning(self, full: Hits, limit: int) -> Hits:
        scores, query = np.array(full.scores), self._query_vector
        if query is not None and len(full.keys) > 1:
            cosines = self._vectors_of(full.keys[:POOL], query) @ query
            scores[:POOL] += FULL_WEIGHT * cosines.clip(0)
        return _sorted(full.total, full.keys, scores, limit)

    def _with_feedback(self, partial: All) -> All:
        """Let the words of the best matches help to rank the partial ones.

        No document has all of a long question's words, and those that answer it resemble each
        other. This is pseudo-relevance feedback, with the question and the new words weighing the
        same: Lavrenko and Croft, "Relevance-based language models" (SIGIR 2001).
        """
        query = self._query_vector
        found = self._search(
            self.asked.relaxed or partial, FEEDBACK_DOCUMENTS if query is None else POOL // 2
        )
        if query is not None:
            scores = fuse(np.array(found.scores), self._vectors_of(found.keys, query) @ query)
            found = _sorted(found.total, found.keys, scores, FEEDBACK_DOCUMENTS)
        weight = sum(word.form not in self.profile.stop_words for word in self.asked.words)
        like = resembling(self.texts_of(found.keys), self.profile, self.reader, weight)
        return replace(partial, optional=(*partial.optional, like))

    def _by_words_and_meaning(
        self, partial: All | None, query: np.ndarray, limit: int
    ) -> tuple[Hits, frozenset[int]]:
        """Rank the partial matches and the nearest documents together. Also return the near."""
        nearest, found, scores = self._nearest(query), Hits(0, [], []), {}
        if partial:
            widened = self._with_feedback(partial)
            found = self._search(widened, max(limit, POOL))
            scores = dict(zip(found.keys, found.scores, strict=True))
            if len(scores) < found.total and (others := tuple(set(nearest) - set(scores))):
                further = self._search(All((Keys(others), widened)), len(others))
                scores |= zip(further.keys, further.scores, strict=True)

        pool = list(dict.fromkeys([*found.keys[:POOL], *nearest]))
        vectors = self._vectors_of(pool, query)
        least = least_nearness(self.reader.counts([EVERYTHING])[0])
        is_kept = (vectors @ query >= least) | np.array([key in scores for key in pool], bool)
        pool, vectors = (
            [key for key, kept in zip(pool, is_kept, strict=True) if kept],
            vectors[is_kept],
        )
        near = frozenset(pool).difference(scores)
        fused = fuse(np.array([scores.get(key, 0.0) for key in pool]), vectors @ query)
        scores |= zip(pool, smooth(fused, vectors).tolist(), strict=True)
        return _sorted(found.total, list(scores), np.array(list(scores.values())), limit), near

    def _nearest(self, query: np.ndarray) -> list[int]:
        """Return those that are no full match, yet meet all but the query's plain words."""
        tried = self.vectors.nearest(query, NEAREST_TRIED) if self.vectors else []
        allowed = All((Keys(tuple(tried)), self.asked.firm), excluded=(self.asked.strict,))
        passed = set(self._search(allowed, NEAREST_TRIED, Order.SPREAD).keys)
        return [key for key in tried if key in passed][:NEAREST]


def _sorted(total: int, keys: list[int], scores: np.ndarray, limit: int) -> Hits:
    order = np.lexsort((np.array(keys), -scores))[:limit]
    return Hits(total, [keys[row] for row in order.tolist()], scores[order].tolist())


def _followed_by(full: Hits, rest: Hits, limit: int) -> Hits:
    """Join two lists, raising the first so that scores never rise down the list."""
    lift = max(rest.scores, default=0.0)
    scores = [score + lift for score in full.scores] + rest.scores
    return Hits(full.total + rest.total, (full.keys + rest.keys)[:limit], scores[:limit])
