"""Answer queries on a snapshot: first mark the matches, then score only those."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from clustering.text.kernels import exact_kernel
from searchui.index.batch import NO_DATE, spread
from searchui.index.engine import Hits, Order, Tally, TermOrder
from searchui.index.fields import Field
from searchui.index.kept import BestPassage
from searchui.index.passages import Targets
from searchui.index.profile import Stems
from searchui.index.tree import All, AnyOf, Fixed, Keys, Phrase, Query, Range, idf, starting_with
from searchui.index.whoosh.slips import terms_like
from searchui.index.whoosh.snapshot import Snapshot

# With more phrases than this to mark, as a prefix has, it is quicker to read the passages.
MOST_MARKED = 16


class SnapshotReader:
    """A mask has an entry for each document of the snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.stamp = snapshot.commit.stamp
        # A request marks, scores and tallies the same phrases.
        self._find = lru_cache(maxsize=64)(snapshot.find)

    def search(self, query: Query, limit: int, order: Order | TermOrder = Order.RELEVANCE) -> Hits:
        mask = self._matches(query)
        found = np.flatnonzero(mask)
        keys, scores = self._snapshot.keys[found], np.zeros(len(mask))
        if order == Order.RELEVANCE:
            self._score_matches(query, mask, scores)
            ranks = -scores[found]
        elif order == Order.SPREAD:
            ranks = spread(keys)
        elif isinstance(order, TermOrder):
            span = starting_with(order.field, order.prefix)
            ranks = self._snapshot.term_ranks(span.field, span.low, span.high, order.descending)
            ranks = ranks[found]
        else:
            days = self._snapshot.days[found]
            ranks = np.where(days == NO_DATE, np.inf, -days if order == Order.NEWEST else days)
        best = _smallest(ranks, keys, limit)
        return Hits(len(found), keys[best].tolist(), scores[found[best]].tolist())

    def counts(self, queries: Sequence[Query]) -> list[int]:
        return [int(np.count_nonzero(self._matches(query))) for query in queries]

    def tally(
        self, query: Query, field: Field, prefixes: Sequence[str], limit: int, rough: bool = False
    ) -> list[Tally]:
        mask, tallies = self._matches(query), []
        for prefix in prefixes:
            span = starting_with(field, prefix)
            terms, counts = self._snapshot.tally(mask, field, span.low, span.high)
            best = _smallest(-counts, np.arange(len(counts)), limit)
            words = map(bytes.decode, terms[best].tolist())
            tallies.append(list(zip(words, counts[best].tolist(), strict=True)))
        return tallies

    def frequencies(self, field: Field, terms: Sequence[str]) -> list[int]:
        return self._snapshot.frequencies(field, terms)

    def terms_like(self, field: Field, word: str, start: str = "") -> set[str]:
        return terms_like(self._snapshot, field, word, start)

    def passages(
        self, keys: Sequence[int], targets: Targets, marked: Sequence[Stems] | None = None
    ) -> dict[int, BestPassage]:
        is_few = marked is not None and len(marked) <= MOST_MARKED
        return self._snapshot.passages(keys, targets, marked if is_few else None)

    def _matches(self, query: Query) -> np.ndarray:
        if isinstance(query, All):
            mask = self._snapshot.live.copy()
            for part in query.required:
                if mask.any():
                    mask &= self._matches(part)
            return mask & ~self._matches(AnyOf(query.excluded)) if query.excluded else mask
        mask = np.zeros(len(self._snapshot.live), bool)
        self._mark(query, mask)
        mask &= self._snapshot.live
        return mask

    def _mark(self, query: Query, mask: np.ndarray) -> None:
        match query:
            case Phrase(field, terms):
                mask[self._find(field, terms)[0]] = True
            case Range(field, low, high):
                self._snapshot.mark(mask, field, low, high)
            case Keys(keys):
                mask[self._snapshot.documents_of(keys)] = True
            case Fixed(inner):
                self._mark(inner, mask)
            case AnyOf(options):
                for option in options:
                    self._mark(option, mask)
            case All():
                mask |= self._matches(query)

    def _score(self, query: Query, mask: np.ndarray, scores: np.ndarray) -> None:
        """Add the query's score to each marked document that matches it."""
        match query:
            case Phrase():
                self._score_phrase(query, mask, scores)
            case Fixed(inner, score) if score:
                held = np.zeros(len(mask), bool)
                self._mark(inner, held)
                scores[(held & mask).nonzero()] += score
            case AnyOf(options):
                for option in options:
                    self._score(option, mask, scores)
            case All():
                self._score_matches(query, mask & self._matches(query), scores)

    def _score_matches(self, query: Query, mask: np.ndarray, scores: np.ndarray) -> None:
        """Do as `_score`, where every marked document is known to match."""
        if isinstance(query, All):
            for part in query.required:
                self._score_matches(part, mask, scores)
            query = AnyOf(query.optional)
        self._score(query, mask, scores)

    def _score_phrase(self, phrase: Phrase, mask: np.ndarray, scores: np.ndarray) -> None:
        documents, counts = self._find(phrase.field, phrase.terms)
        if len(documents):
            holders, damping = self._snapshot.lengths(phrase.field)
            if phrase.terms[1:] or self._snapshot.has_deletions:
                frequencies = self.frequencies(phrase.field, phrase.terms)
            else:
                frequencies = [len(documents)]
            weight = phrase.weight * sum(idf(frequency, holders) for frequency in frequencies)
            _add_bm25(scores, mask, documents, counts, damping, weight)


@exact_kernel
def _add_bm25(
    scores: np.ndarray,
    mask: np.ndarray,
    documents: np.ndarray,
    counts: np.ndarray,
    damping: np.ndarray,
    weight: float,
) -> None:
    for at, document in enumerate(documents):
        if mask[document]:
            scores[document] += weight * counts[at] / (counts[at] + damping[document])


def _smallest(ranks: np.ndarray, ties: np.ndarray, limit: int) -> np.ndarray:
    """Return the rows of the smallest ranks, in order, without sorting them all."""
    rows = np.arange(len(ranks))
    if limit < len(ranks):
        rows = np.flatnonzero(ranks <= np.partition(ranks, limit - 1)[limit - 1])
    return rows[np.lexsort((ties[rows], ranks[rows]))[:limit]]
