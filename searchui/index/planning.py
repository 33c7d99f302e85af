"""What a typed query asks of an engine, and which of its words are marked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from searchui.index.clauses import neighbours, whole_query_bonuses
from searchui.index.engine import Reader
from searchui.index.passages import Targets
from searchui.index.planner import Planner, is_condition
from searchui.index.profile import Profile, Stems, Word
from searchui.index.syntax import parse
from searchui.index.tree import EVERYTHING, NOTHING, All, AnyOf, Fixed, Query

MAX_ALTERNATIVES = 100
ALTERNATIVE_WEIGHT = 0.5
# A passage is chosen by so many words and phrases at most. Those that are not the query's own
# words, such as two of them in a row, count for less.
MAX_TARGETS, LESSER_WEIGHT = 100, 0.5


@dataclass(frozen=True)
class Plan:
    text: str
    strict: Query
    relaxed: All | None  # also matches documents that lack some plain words
    words: tuple[Word, ...]  # those asked for, with their places in the query
    highlights: tuple[Stems, ...]
    loose_words: tuple[Word, ...] = ()  # the plain ones, other than stop words
    firm: Query = EVERYTHING  # all but those: what holds for every result

    def targets(self, profile: Profile, others: Sequence[Stems] = ()) -> Targets:
        """Return what the best passage of a match has. `others` are phrases that it may have."""
        lesser = [*(neighbours(self.words, profile) if self.words else ()), *filter(None, others)]
        weights = dict.fromkeys(self.highlights, 1.0)
        weights |= {stems: LESSER_WEIGHT for stems in lesser if stems not in weights}
        return dict(islice(weights.items(), MAX_TARGETS))


NO_QUERY = Plan("", EVERYTHING, None, (), ())


def plan(text: str, profile: Profile, reader: Reader, alternatives: Sequence[str] = ()) -> Plan:
    """Plan a query. `alternatives` are phrases that may stand in for its words."""
    if text.strip() in ("", "*"):
        return replace(NO_QUERY, text=text)
    planner, parts = Planner(profile, reader), parse(text, profile.kinds).parts
    whole = planner.sequence(parts, wanted=True)
    words = tuple(sorted(planner.words, key=lambda word: word.start))
    bonuses = tuple(whole_query_bonuses(words, profile, reader))
    full, relaxed = (
        query and replace(query, optional=query.optional + bonuses)
        for query in (whole.strict, whole.relaxed)
    )
    strict: Query | None = full
    if strict and alternatives:
        phrases = filter(None, map(profile.words, alternatives[:MAX_ALTERNATIVES]))
        others = AnyOf(tuple(planner.exact(words, ALTERNATIVE_WEIGHT) for words in phrases))
        conditions = Planner(profile, reader).sequence([*filter(is_condition, parts)], True).strict
        strict = AnyOf((strict, All((others, Fixed(conditions or EVERYTHING)))))
    highlights = tuple(dict.fromkeys(planner.highlights))
    return Plan(text, strict or NOTHING, relaxed, words, highlights, whole.loose_words, whole.firm)
