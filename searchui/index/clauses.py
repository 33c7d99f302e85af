"""Where words are looked for, and how much each place counts."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from searchui.index.fields import Field, joined_term, tag, title_term
from searchui.index.profile import Profile, Stems, Word
from searchui.index.tree import AnyOf, Fixed, Phrase, Query, exactly

FIELD_WEIGHTS = {Field.TITLE: 0.6, Field.TEXT: 1.0, Field.REST: 0.3}
# For neighbours in the query that are neighbours in a document: the ordered pairs of Metzler and
# Croft's sequential dependence model (SIGIR 2005).
PAIR_WEIGHT = 0.15
# For a title that is just the query: about what one more word would score.
TITLE_BONUS = 2.0
# For a code such as "4410-B-17" as it was typed: more than its parts score anywhere else.
CODE_BONUS = 20.0
# Text without spaces that is longer than this may be several words, or a word and its particle.
LONGEST_UNSPACED_WORD = 2

_HYPHENATED = re.compile(r"[^\W\d_]{2,}(?:[-/][^\W\d_]{2,})+")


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

    def spellings(self, profile: Profile) -> Iterator[Query]:
        """Prefer "W-2" to "W 2", and accept "W2" and the document whose id it is."""
        forms = [word.form for word in self.words]
        if not self._has_marks():
            if not (self.typed.isalpha() or self.typed.isdigit()):
                yield Fixed(exactly(Field.VALUES, tag("id") + self.typed), CODE_BONUS)
            return
        bonus = 0.0 if _HYPHENATED.fullmatch(self.typed) else CODE_BONUS
        yield Fixed(exactly(Field.JOINED, joined_term(forms)), bonus)
        if not all(form.isdigit() for form in forms):
            yield phrase_in(None, profile.stems("".join(forms)))

    def _has_marks(self) -> bool:
        return any(left.end < right.start for left, right in pairwise(self.words))


def stems_of(words: Sequence[Word]) -> Stems:
    return tuple(word.stem for word in words)


def phrase_in(field: str | None, stems: Stems, weight: float = 1.0) -> Query:
    """Look for a word or phrase in the named field, or else everywhere."""
    if field is None:
        return AnyOf(tuple(Phrase(f, stems, weight * w) for f, w in FIELD_WEIGHTS.items()))
    if field in (Field.TITLE, Field.TEXT):
        return Phrase(Field(field), stems, weight)
    return Phrase(Field.NAMED, tuple(tag(field) + stem for stem in stems), weight)


def closeness(words: Sequence[Word], profile: Profile) -> Iterator[Query]:
    """Reward documents that have the words in the order typed, or have them as their title.

    Stop words count only here, which is what tells "vitamin A" from "vitamin".
    """
    content = [at for at, word in enumerate(words) if word.form not in profile.stop_words]
    for first, last in pairwise(sorted({0, *content, len(words) - 1})):
        yield phrase_in(None, stems_of(words[first : last + 1]), PAIR_WEIGHT if content else 1)
    subject = words[content[0] : content[-1] + 1] if content else words
    for title in dict.fromkeys(title_term(stems_of(part)) for part in (words, subject)):
        yield Fixed(exactly(Field.JOINED, title), TITLE_BONUS)
