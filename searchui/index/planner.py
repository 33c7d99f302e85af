"""Turn the parts of a parsed query into queries for an engine."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeGuard

from searchui.errors import UserError
from searchui.index.clauses import closeness, has_value, phrase_in
from searchui.index.engine import Reader
from searchui.index.exactness import same_word, typed_forms
from searchui.index.fields import ORDERED_KINDS
from searchui.index.prefixes import expand
from searchui.index.profile import Profile, Stems, Word, stems_of
from searchui.index.ranges import value_range
from searchui.index.syntax import Compound, Node, Not, Typed
from searchui.index.tree import EVERYTHING, All, AnyOf, Fixed, Query
from searchui.index.units import Unit, phrase_spellings, run_together

MAX_WORDS = 100
MAX_PREFIXES = 8
# Not the stars of "2*3", "**kwargs" or a list's bullets.
_WILDCARD = re.compile(r"[^\s*]\*(?![*\d])|(?<!\*)\*[^\W\d]")


class Conjunction(NamedTuple):
    """What parts that stand side by side ask for. Plan explains the fields."""

    strict: All | None
    relaxed: All | None = None
    loose_words: tuple[Word, ...] = ()
    firm: All = EVERYTHING


class Planner:
    """Parts without a word in them give None. A part under a NOT is not `wanted`."""

    def __init__(self, profile: Profile, reader: Reader) -> None:
        self._profile, self._reader = profile, reader
        self._word_count = self._prefix_count = 0
        self.words: list[Word] = []
        self.highlights: list[Stems] = []

    def sequence(self, parts: Sequence[Node], wanted: bool) -> Conjunction:
        """Plan parts that stand side by side."""
        plain = [part for part in parts if _is_plain(part)]
        others = [part for part in parts if not _is_plain(part)]
        firm = self._conjunction(others, wanted)
        units = self._merge_synonyms([unit for part in plain for unit in self._units(part, wanted)])
        if not units:
            return Conjunction(firm)

        firm = firm or EVERYTHING
        has_subject = firm != EVERYTHING and not all(map(is_condition, others))
        meanings = self._meanings(units)
        content = [at for at, unit in enumerate(units) if not self._is_stop_word(unit)]
        needed = content or ([] if has_subject else range(len(units)))
        whole = {at: self._unit_query(units[at], meanings[at], wanted) for at in needed}
        queries = tuple(dict.fromkeys(whole.values()))
        words = [word for unit in units for word in unit.words]
        close = (*closeness(words, self._profile), *typed_forms(words, self._profile, self._reader))
        strict = All(firm.required + queries, close, firm.excluded)
        loose_words = tuple(word for at in content for word in units[at].words)

        relaxed = None
        if has_subject and content:
            relaxed = All(firm.required, queries + close, firm.excluded)
        else:
            letters = tuple(whole[at] for at in content if units[at].is_letter)
            named = [at for at in content if not units[at].is_letter]
            loose = (q for at in named for q in self._loosen(units[at], whole[at], wanted))
            if len(options := tuple(dict.fromkeys(loose))) > 1:
                relaxed = All((*firm.required, AnyOf(options)), letters + close, firm.excluded)
        return Conjunction(strict, relaxed, loose_words, firm)

    def exact(self, words: Sequence[Word], weight: float = 1.0) -> Query:
        """Look for a phrase as typed. With no neighbours to tell, one word must be that word."""
        found = phrase_in(words[0].field, stems_of(words), weight)
        return (
            found if words[1:] else All((found, same_word(words[0], self._profile, self._reader)))
        )

    def _node(self, node: Node, wanted: bool) -> Query | None:
        match node:
            case Compound("OR", parts):
                options = tuple(filter(None, (self._node(part, wanted) for part in parts)))
                return AnyOf(options) if options else None
            case Compound("AND", parts):
                return self._conjunction(parts, wanted)
            case Compound(_, parts):
                return self.sequence(parts, wanted).strict
            case Not():
                return self._conjunction([node], wanted)
        return self.sequence([node], wanted).strict if _is_plain(node) else self._text(node, wanted)

    def _conjunction(self, parts: Sequence[Node], wanted: bool) -> All | None:
        positive = (self._node(part, wanted) for part in parts if not isinstance(part, Not))
        negative = (self._node(part.part, not wanted) for part in parts if isinstance(part, Not))
        query = All(tuple(filter(None, positive)), excluded=tuple(filter(None, negative)))
        return None if query == EVERYTHING else query

    def _text(self, part: Typed, wanted: bool) -> Query | None:
        kind = self._profile.kinds.get(part.field or "")
        if part.field and kind in ORDERED_KINDS:
            self._count(1)
            return value_range(part.field, kind, part.text)
        if part.field and part.text == "*":
            self._count(1)
            return has_value(part.field)
        if _WILDCARD.search(part.text) and not part.quoted:
            return self._prefix(part, wanted)
        if not (units := list(self._units(part, wanted))):
            return None
        phrases = phrase_spellings(units, self._profile, self._reader)
        self._highlight(phrases, wanted)
        words = [word for unit in units for word in unit.words]
        options = [phrase_in(part.field, phrase) for phrase in phrases]
        if part.quoted and len(words) == 1:
            options[0] = self.exact(words)
        return All((AnyOf(tuple(options)),), tuple(typed_forms(words, self._profile, self._reader)))

    def _prefix(self, part: Typed, wanted: bool) -> Query:
        start, _, after = part.text.partition("*")
        words = self._read(replace(part, text=start), wanted)
        if not words or self._profile.words(after):
            raise UserError("A * can only end a word, as in photo*. In quotes it is punctuation.")
        self._prefix_count += 1
        if self._prefix_count > MAX_PREFIXES:
            raise UserError(f"A query may have {MAX_PREFIXES} words that end in *.")
        query, phrases = expand(words, start, self._profile, self._reader)
        self._highlight(phrases, wanted)
        return query

    def _units(self, part: Typed, wanted: bool) -> Iterator[Unit]:
        words = self._read(part, wanted)
        starts = [at for at, word in enumerate(words) if not word.joined]
        for first, end in pairwise([*starts, len(words)]):
            typed = part.text[words[first].start - part.start : words[end - 1].end - part.start]
            yield Unit(words[first:end], typed)

    def _merge_synonyms(self, units: list[Unit]) -> list[Unit]:
        """Make one unit of neighbours that together have a synonym, as "New York" may."""
        synonyms, merged, at = self._profile.synonyms, [], 0
        longest = max(map(len, synonyms), default=1)
        while at < len(units):
            for size in range(longest, 0, -1):
                words = [word for unit in units[at : at + size] for word in unit.words]
                if size == 1 or stems_of(words) in synonyms:
                    merged.append(Unit(words, " ".join(u.typed for u in units[at : at + size])))
                    at += size
                    break
        return merged

    def _meanings(self, units: Sequence[Unit]) -> list[list[Stems]]:
        """Return the phrases that each unit stands for."""
        profile = self._profile
        found = [
            [*unit.spellings(profile), *profile.synonyms.get(unit.stems, ())] for unit in units
        ]
        for at, both in run_together(units, profile).items():
            found[at].append(both)
            found[at + 1].append(both)
        return found

    def _unit_query(self, unit: Unit, meanings: Sequence[Stems], wanted: bool) -> Query:
        self._highlight(meanings, wanted)
        options = [phrase_in(None, meaning) for meaning in meanings]
        if not all(word.joined for word in unit.words[1:]):
            apart = [(stem,) for stem in unit.stems]
            self._highlight(apart, wanted)
            return AnyOf((*options, All(tuple(phrase_in(None, stem) for stem in apart))))
        return AnyOf((*options, *unit.as_code()))

    def _loosen(self, unit: Unit, whole: Query, wanted: bool) -> list[Query]:
        pieces = unit.pieces(self._profile)
        self._highlight(pieces, wanted)
        # The whole would score its pieces a second time.
        return [Fixed(whole), *(phrase_in(None, piece) for piece in pieces)] if pieces else [whole]

    def _is_stop_word(self, unit: Unit) -> bool:
        return len(unit.words) == 1 and unit.words[0].form in self._profile.stop_words

    def _read(self, part: Typed, wanted: bool) -> list[Word]:
        words = [
            word._replace(
                start=word.start + part.start, end=word.end + part.start, field=part.field
            )
            for word in self._profile.words(part.text)
        ]
        self._count(len(words))
        if wanted:
            self.words += words
        return words

    def _count(self, words: int) -> None:
        self._word_count += words
        if self._word_count > MAX_WORDS:
            raise UserError(f"The query is too long: the limit is {MAX_WORDS} words.")

    def _highlight(self, phrases: Sequence[Stems], wanted: bool) -> None:
        if wanted:
            self.highlights += phrases


def is_condition(part: Node) -> bool:
    """Whether a part narrows the results, rather than saying what they are about."""
    if isinstance(part, Compound):
        return all(map(is_condition, part.parts))
    return isinstance(part, Not) or part.field is not None


def _is_plain(part: Node) -> TypeGuard[Typed]:
    return isinstance(part, Typed) and not (
        part.quoted or part.field or _WILDCARD.search(part.text)
    )
