"""Run a search: full matches first, and partial ones after them when those are too few."""

from collections.abc import Sequence
from dataclasses import dataclass

from searchui.errors import UserError
from searchui.index.clauses import phrase_in
from searchui.index.engine import Hits, Order, Reader
from searchui.index.facets import Facet, Filters, filter_queries, find_facets
from searchui.index.planning import plan
from searchui.index.profile import Profile
from searchui.index.tree import EVERYTHING, All, AnyOf, Fixed, Query

# With fewer full matches than this, partial matches follow them.
ENOUGH_MATCHES = 10
MAX_REFINEMENTS = 10
MAX_ALTERNATIVES = 100
ALTERNATIVE_WEIGHT = 0.5


@dataclass(frozen=True)
class Retrieval:
    total: int
    keys: list[int]
    scores: list[float]
    full_matches: int  # how many of the total have every word; they come first
    facets: list[Facet]
    words: list[str]  # those asked for, as typed

    @property
    def partial(self) -> bool:
        return self.full_matches < self.total


def search(
    reader: Reader,
    profile: Profile,
    text: str,
    *,
    limit: int,
    refinements: Sequence[str] = (),
    alternatives: Sequence[str] = (),
    filters: Filters | None = None,
    sort: str = "relevance",
    facets: bool = False,
) -> Retrieval:
    """Search for `text`, or for a phrase of `alternatives`, within refinements and filters."""
    if sort not in (Order.RELEVANCE, Order.NEWEST, Order.OLDEST):
        raise UserError("Results can be sorted by relevance, newest or oldest.")
    if len(refinements) > MAX_REFINEMENTS:
        raise UserError(f"A search can be narrowed {MAX_REFINEMENTS} times.")
    asked = plan(text, profile, reader)
    within = tuple(plan(refinement, profile, reader).strict for refinement in refinements)
    filtered = tuple(map(Fixed, filter_queries(filters or {}, profile).values()))
    is_overview = not within and asked.strict in (EVERYTHING, All((EVERYTHING,)))
    order = Order.SPREAD if is_overview and sort == Order.RELEVANCE else Order(sort)

    phrases = filter(None, map(profile.stems, alternatives[:MAX_ALTERNATIVES]))
    others = tuple(phrase_in(None, stems, ALTERNATIVE_WEIGHT) for stems in phrases)
    query: Query = AnyOf((asked.strict, *others))
    hits = full = reader.search(All((query, *within, *filtered)), limit, order)
    # Narrowing a long list down to a few results must not bring in partial matches.
    if asked.relaxed and _is_scarce(full) and _is_scarce(reader.search(query, 0)):
        rest = All((asked.relaxed, *within, *filtered), excluded=(query,))
        hits = _followed_by(full, reader.search(rest, limit, order), limit)
        query = AnyOf((query, asked.relaxed))

    found = []
    if facets:
        found = find_facets(All((query, *within)), hits.total, filters or {}, profile, reader)
    words = [text[word.start : word.end] for word in asked.words]
    return Retrieval(hits.total, hits.keys, hits.scores, full.total, found, words)


def _is_scarce(hits: Hits) -> bool:
    return hits.total < ENOUGH_MATCHES


def _followed_by(full: Hits, partial: Hits, limit: int) -> Hits:
    """Join two lists, raising the first so that scores never rise down the list."""
    lift = max(partial.scores, default=0.0)
    scores = [score + lift for score in full.scores] + partial.scores
    return Hits(full.total + partial.total, (full.keys + partial.keys)[:limit], scores[:limit])
