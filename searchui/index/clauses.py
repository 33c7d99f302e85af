"""Where words are looked for, and how much each place counts."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from searchui.errors import UserError
from searchui.index.compounds import solid
from searchui.index.fields import SEPARATOR, Field, forms_of, tag, title_term
from searchui.index.profile import Profile, Stems, Word
from searchui.index.tree import AnyOf, Fixed, Phrase, Query, exactly

FIELD_WEIGHTS = {Field.TITLE: 0.6, Field.TEXT: 1.0, Field.REST: 0.3}
# For neighbours in the query that are neighbours in a document: the ordered pairs of Metzler and
# Croft's sequential dependence model (SIGIR 2005).
PAIR_WEIGHT = 0.15
# For a title that is just the query: about what one more word would score.
TITLE_BONUS = 2.0
# For a title that is the query letter for letter: enough to come first.
EXACT_TITLE_BONUS = 10.0
# For a word with the ending that was typed, since "animation" and "animal" share a stem. In a
# longer query the other words tell them apart.
FORM_BONUS, FORM_BONUS_WORDS = 1.0, 3
# For a code such as "4410-B-17" as it was typed: more than its parts score anywhere else.
CODE_BONUS = 20.0
# Text without spaces that is longer than this may be several words, or a word and its particle.
LONGEST_UNSPACED_WORD = 2

_HYPHENATED = re.compile(r"[^\W\d_]{2,}(?:[-/][^\W\d_]{2,})+")
_WORD_AND_NUMBER = re.compile(r"([^\W\d_]+)(\d+)|(\d+)([^\W\d_]+)")


class Unit(NamedTuple):
    """A plain word, or a compound or a synonym that counts as one."""

    words: Sequence[Word]
    typed: str

    @property
    def stems(self) -> Stems:
        return stems_of(self.words)

    @property
    def is_letter(self) -> bool:
        """As in "vitamin C" and "type 2", where it names nothing by itself."""
        return len(self.words) == 1 and len(self.words[0].form.encode()) == 1

    def pieces(self, profile: Profile) -> list[Stems]:
        """Return what a partial match may have of "heat-resistant" or of a Chinese sentence."""
        if _HYPHENATED.fullmatch(self.typed):
            return [(word.stem,) for word in self.words if word.form not in profile.stop_words]
        if len(self.words) > LONGEST_UNSPACED_WORD and not self._has_marks():
            return list(pairwise(self.stems))
        return []

    def solid(self, profile: Profile) -> Stems:
        """Return "covid19" for "COVID-19", or else the stems as they are."""
        return (
            self._has_marks() and profile.stems(solid(self.typed, profile.language))
        ) or self.stems

    def parted(self, profile: Profile) -> Stems:
        """Return "covid 19" for "COVID19", or else the stems as they are."""
        if match := _WORD_AND_NUMBER.fullmatch(self.typed):
            words = profile.words(" ".join(filter(None, match.groups())))
            if profile.stop_words.isdisjoint(word.form for word in words):
                return stems_of(words)
        return self.stems

    def as_code(self) -> Iterator[Query]:
        """Prefer "W-2" to "W 2", and accept the document whose id is "W2"."""
        if self._has_marks():
            if not _HYPHENATED.fullmatch(self.typed):
                yield Fixed(exactly(Field.JOINED, forms_of([self.typed])[0]), CODE_BONUS)
        elif not (self.typed.isalpha() or self.typed.isdigit()):
            ids = dict.fromkeys((self.typed, self.typed.upper(), self.typed.lower()))
            yield Fixed(AnyOf(tuple(exactly(Field.VALUES, tag("id") + i) for i in ids)), CODE_BONUS)

    def _has_marks(self) -> bool:
        return any(left.end < right.start for left, right in pairwise(self.words))


def stems_of(words: Sequence[Word]) -> Stems:
    return tuple(word.stem for word in words)


def spellings(units: Sequence[Unit], profile: Profile) -> list[Stems]:
    """Return a phrase as it was typed, and then with more marks or fewer."""
    each = [(unit.stems, unit.solid(profile), unit.parted(profile)) for unit in units]
    return list(dict.fromkeys(sum(parts, ()) for parts in zip(*each, strict=True)))


def phrase_in(field: str | None, stems: Stems, weight: float = 1.0) -> Query:
    """Look for a word or phrase in the named field, or else everywhere."""
    if field is None:
        return AnyOf(tuple(Phrase(f, stems, weight * w) for f, w in FIELD_WEIGHTS.items()))
    if field in (Field.TITLE, Field.TEXT):
        return Phrase(Field(field), stems, weight)
    return Phrase(Field.NAMED, tuple(tag(field) + stem for stem in stems), weight)


def has_value(field: str) -> Query:
    if field in (Field.TITLE, Field.TEXT):
        raise UserError(f"Type a word after {field}:, as in {field}:water or {field}:wat*.")
    return Fixed(phrase_in(field, (SEPARATOR,)))


def closeness(words: Sequence[Word], profile: Profile) -> Iterator[Query]:
    """Reward documents that have the words in the order typed, or have them as their title.

    Stop words count only here, which is what tells "vitamin A" from "vitamin".
    """
    content = [at for at, word in enumerate(words) if word.form not in profile.stop_words]
    for first, last in pairwise(sorted({0, *content, len(words) - 1})):
        yield phrase_in(None, stems_of(words[first : last + 1]), PAIR_WEIGHT if content else 1)
    subject = words[content[0] : content[-1] + 1] if content else words
    for stems in dict.fromkeys(map(stems_of, (words, subject))):
        yield Fixed(exactly(Field.JOINED, title_term(stems, exact=False)), TITLE_BONUS)
    yield from exactness(words, profile)


def exactness(words: Sequence[Word], profile: Profile) -> Iterator[Query]:
    """Reward documents that have the words with the very endings typed."""
    forms = [word.form for word in words]
    yield Fixed(exactly(Field.JOINED, title_term(forms, exact=True)), EXACT_TITLE_BONUS)
    content = [form for form in dict.fromkeys(forms) if form not in profile.stop_words]
    if len(content) <= FORM_BONUS_WORDS:
        yield from (Fixed(exactly(Field.FORMS, form), FORM_BONUS) for form in content)
