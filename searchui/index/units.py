"""The units of a query, and the other ways in which each may be written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, product
from typing import NamedTuple

from searchui.index.compounds import solid
from searchui.index.engine import Reader
from searchui.index.fields import SEPARATOR, Field, forms_of, tag
from searchui.index.profile import Profile, Stems, Word, stems_of
from searchui.index.tree import AnyOf, Fixed, Query, exactly

# For a code such as "4410-B-17" as it was typed: more than its parts score anywhere else.
CODE_BONUS = 20.0
# Text without spaces that is longer than this may be several words, or a word and its particle.
LONGEST_UNSPACED_WORD = 2
# A phrase is looked for in this many spellings at most, each of which costs a search.
MAX_SPELLINGS = 12
# The lengths of a word that may be written with marks elsewhere.
SOLID_LENGTHS = range(2, 25)

_HYPHENATED = re.compile(r"[^\W\d_]{2,}(?:[-/][^\W\d_]{2,})+")
_WORD_AND_NUMBER = re.compile(r"([^\W\d_]+)(\d+)|(\d+)([^\W\d_]+)")
_VERSION = re.compile(r"([vV]?)(\d+(?:\.\d+)+)")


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

    def spellings(self, profile: Profile) -> list[Stems]:
        """Return the unit as typed, then "covid19" for "COVID-19" or the reverse, and so on."""
        others = [solid(self.typed, profile.language) if self._has_marks() else ""]
        if any(_WORD_AND_NUMBER.fullmatch(word.form) for word in self.words):
            others.append(" ".join(_parted(word.form, profile) for word in self.words))
        if version := _VERSION.fullmatch(self.typed):
            others.append(version[2] if version[1] else f"v{version[2]}")
        return list(dict.fromkeys([self.stems, *(profile.stems(o) for o in others if o)]))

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


def run_together(units: Sequence[Unit], profile: Profile) -> dict[int, Stems]:
    """Spell a number and the word beside it as one, "10mg". The key is the first unit's place."""
    joined = {}
    for at, (left, right) in enumerate(pairwise(units)):
        first, second = left.words[-1].form, right.words[0].form
        is_pair = first.isdigit() != second.isdigit() and _WORD_AND_NUMBER.fullmatch(first + second)
        if is_pair and _parted(first + second, profile) == f"{first} {second}":
            joined[at] = (*left.stems[:-1], *profile.stems(first + second), *right.stems[1:])
    return joined


def phrase_spellings(units: Sequence[Unit], profile: Profile, reader: Reader) -> list[Stems]:
    """Return a phrase as it was typed, and then with more marks and spaces or fewer."""
    # By itself, a word finds its compounds through their aliases.
    marked = _with_marks(units, profile, reader) if len(units) > 1 else {}
    choices = [[*unit.spellings(profile), *marked.get(unit.typed, ())] for unit in units]
    typed = [options[0] for options in choices]
    joined = run_together(units, profile)
    phrases = chain(
        [typed, [options[-1] for options in choices]],
        ([*typed[:at], both, (), *typed[at + 2 :]] for at, both in joined.items()),
        product(*choices),
    )
    breaks = [(SEPARATOR,) * (at > 0 and unit.words[0].opens) for at, unit in enumerate(units)]
    spellings: dict[Stems, None] = {}
    for parts in islice(phrases, MAX_SPELLINGS):
        # Where a sentence seems to end, it may be an abbreviation that others write with no dot.
        spellings[tuple(chain(*chain(*zip(breaks, parts, strict=True))))] = None
        spellings[tuple(chain(*parts))] = None
    return list(spellings)


def _parted(form: str, profile: Profile) -> str:
    found = _WORD_AND_NUMBER.fullmatch(form)
    parts = list(filter(None, found.groups())) if found else [form]
    return " ".join(parts) if profile.stop_words.isdisjoint(parts) else form


def _with_marks(
    units: Sequence[Unit], profile: Profile, reader: Reader
) -> Mapping[str, list[Stems]]:
    """Find the compounds that the collection has for solid words: "e-mail", "U.S.A.", "1,000"."""
    candidates: dict[str, str] = {}
    for unit in units:
        form = unit.words[0].form
        if unit.words[1:] or len(form) not in SOLID_LENGTHS or form in profile.stop_words:
            continue
        if form.isdecimal():
            spelt = [f"{int(form):,}".replace(",", mark) for mark in ",." if len(form) > 3]
        else:
            spelt = [".".join(form), *(f"{form[:at]}-{form[at:]}" for at in range(1, len(form)))]
        candidates |= dict.fromkeys(spelt, unit.typed)
    counts = reader.frequencies(Field.JOINED, list(candidates))
    found: dict[str, list[Stems]] = {}
    for (compound, typed), count in zip(candidates.items(), counts, strict=True):
        if count and solid(compound, profile.language):
            found.setdefault(typed, []).append(profile.stems(compound))
    return found
