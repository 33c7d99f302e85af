"""The units of a query, and the other ways in which each may be written."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from searchui.index.compounds import solid
from searchui.index.fields import Field, forms_of, tag
from searchui.index.profile import Profile, Stems, Word, stems_of
from searchui.index.tree import AnyOf, Fixed, Query, exactly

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
        plain = solid(self.typed, profile.language) if self._has_marks() else ""
        return profile.stems(plain) if plain else self.stems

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


def spellings(units: Sequence[Unit], profile: Profile) -> list[Stems]:
    """Return a phrase as it was typed, and then with more marks or fewer."""
    each = [(unit.stems, unit.solid(profile), unit.parted(profile)) for unit in units]
    return list(dict.fromkeys(sum(parts, ()) for parts in zip(*each, strict=True)))
