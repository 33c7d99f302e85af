"""Where words are looked for, and how much each place counts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from searchui.index.fields import Field, joined_term, tag
from searchui.index.profile import Profile, Stems, Word
from searchui.index.tree import AnyOf, Fixed, Phrase, Query, exactly

FIELD_WEIGHTS = {Field.TITLE: 0.6, Field.TEXT: 1.0, Field.REST: 0.3}
# For neighbours in the query that are neighbours in a document: the ordered pairs of Metzler and
# Croft's sequential dependence model (SIGIR 2005).
PAIR_WEIGHT = 0.15
# Above what BM25 gives the parts of a compound such as "4410-B-17", for the compound itself.
COMPOUND_BONUS = 10.0


def stems_of(words: Sequence[Word]) -> Stems:
    return tuple(word.stem for word in words)


def phrase_in(field: str | None, stems: Stems, weight: float = 1.0) -> Query:
    """Look for a word or phrase in the named field, or else everywhere."""
    if field is None:
        return AnyOf(tuple(Phrase(f, stems, weight * w) for f, w in FIELD_WEIGHTS.items()))
    if field in (Field.TITLE, Field.TEXT):
        return Phrase(Field(field), stems, weight)
    return Phrase(Field.NAMED, tuple(tag(field) + stem for stem in stems), weight)


def compound_options(words: Sequence[Word], typed: str, profile: Profile) -> Iterator[Query]:
    """Prefer "W-2" to "W 2", and accept "W2" and the document whose id it is."""
    forms = [word.form for word in words]
    marked = any(left.end < right.start for left, right in pairwise(words))
    if marked:
        yield Fixed(exactly(Field.JOINED, joined_term(forms)), COMPOUND_BONUS)
        if not all(form.isdigit() for form in forms):
            yield phrase_in(None, profile.stems("".join(forms)))
    if marked or not (typed.isalpha() or typed.isdigit()):
        yield Fixed(exactly(Field.VALUES, tag("id") + typed), COMPOUND_BONUS)


def closeness(words: Sequence[Word], profile: Profile) -> Iterator[Query]:
    """Reward documents that have the words in the order typed.

    Stop words count only here, which is what tells "vitamin A" from "vitamin".
    """
    content = [at for at, word in enumerate(words) if word.form not in profile.stop_words]
    edges = sorted({0, *content, len(words) - 1})
    for first, last in pairwise(edges):
        if not all(word.joined for word in words[first + 1 : last + 1]):
            yield phrase_in(None, stems_of(words[first : last + 1]), PAIR_WEIGHT)
