"""Correct what was typed, from the collection's own words."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA

from searchui.errors import UserError
from searchui.index.clauses import phrase_in
from searchui.index.engine import Reader
from searchui.index.fields import Field, forms_and_stems
from searchui.index.planning import Plan, plan
from searchui.index.profile import Profile, Word
from searchui.index.tree import EVERYTHING

MAX_CORRECTIONS = 4
CORRECTED_LENGTHS = range(3, 31)
# A word of the collection counts as a slip if it is in few documents and a neighbour in many.
FEW_DOCUMENTS, FEW_SHARE, MUCH_COMMONER = 5, 0.0005, 30
# Two slips are looked for only in longer words, and only among those that begin alike.
TWO_SLIPS_LENGTH = 6
# People swap and double letters more than they mistake them, and seldom get the first one wrong.
# These are the odds for a word with the same letters or the same initial, and against each slip.
SAME_LETTERS_ODDS, SAME_INITIAL_ODDS, SLIP_ODDS = 20, 10, 100


class Mending(NamedTuple):
    """A stretch of the query, and the folded words to put there."""

    start: int
    end: int
    forms: str


def correct(asked: Plan, profile: Profile, reader: Reader) -> str | None:
    """Return the query with its misspelt words replaced, or None if it seems right."""
    text = asked.text
    words = [word for word in asked.words if _is_checked(word, text, profile)]
    if not words:
        return None
    mendings = _joins(asked.words, text, profile, reader) or _respellings(words, profile, reader)
    corrected = text
    for start, end, forms in reversed(mendings):
        corrected = corrected[:start] + profile.spelt(forms) + corrected[end:]
    with suppress(UserError):  # it may have grown past a limit
        if mendings and _finds_more(plan(corrected, profile, reader), asked, reader):
            return corrected
    return None


def _finds_more(corrected: Plan, asked: Plan, reader: Reader) -> bool:
    loose = corrected.relaxed or corrected.strict
    before, after, partial = reader.counts([asked.strict, corrected.strict, loose])
    return after > before if before else after + partial > 0


def _joins(words: Sequence[Word], text: str, profile: Profile, reader: Reader) -> list[Mending]:
    """Find a word that was typed as two, as in "photo synthesis"."""
    pairs = [
        (left, right)
        for left, right in pairwise(words)
        if text[left.end : right.start] == " " and not profile.stop_words & {left.form, right.form}
    ]
    counts = reader.frequencies(Field.FORMS, [left.form + right.form for left, right in pairs])
    for (left, right), count in zip(pairs, counts, strict=True):
        if count and count > MUCH_COMMONER * _pair_counts([(left.stem, right.stem)], reader)[0]:
            return [Mending(left.start, right.end, left.form + right.form)]
    return []


def _respellings(words: Sequence[Word], profile: Profile, reader: Reader) -> list[Mending]:
    counts = reader.frequencies(Field.FORMS, [word.form for word in words])
    few = max(FEW_DOCUMENTS, FEW_SHARE * reader.counts([EVERYTHING])[0])
    doubtful = [(word, count) for word, count in zip(words, counts, strict=True) if count <= few]
    return [
        Mending(word.start, word.end, better)
        for word, count in doubtful[:MAX_CORRECTIONS]
        if (better := _correction(word, count, profile, reader))
    ]


def _is_checked(word: Word, text: str, profile: Profile) -> bool:
    return (
        len(word.form) in CORRECTED_LENGTHS
        and word.end - word.start > 1
        and not any(map(str.isdigit, word.form))
        and word.form not in profile.stop_words
        and not text.startswith(("*", "＊"), word.end)
    )


def _correction(word: Word, count: int, profile: Profile, reader: Reader) -> str | None:
    form = word.form
    if count and reader.frequencies(Field.TITLE, [word.stem])[0]:
        return None  # a name or a subject, however rare
    is_found = bool(count or reader.frequencies(Field.TEXT, [word.stem])[0])
    if is_found and form in profile.language.rarities:
        # Word lists hold common slips too, such as "recieve".
        others, counts = set(_swaps(form)), {}
    else:
        others, counts = _neighbours(form, is_found, reader), _splits(form, profile, reader)
    candidates = sorted(other for other in others - {form} if other[0] == form[0] or not is_found)
    counts.update(zip(candidates, reader.frequencies(Field.FORMS, candidates), strict=True))
    commoner = {other: held for other, held in counts.items() if held > count * MUCH_COMMONER}
    return max(commoner, key=lambda other: commoner[other] * _likelihood(form, other), default=None)


def _neighbours(form: str, is_found: bool, reader: Reader) -> set[str]:
    start = form[: 2 if form.isascii() else 1]
    may_have_two = not is_found and len(form) >= TWO_SLIPS_LENGTH
    return reader.terms_like(Field.FORMS, form, start if may_have_two else "")


def _splits(form: str, profile: Profile, reader: Reader) -> dict[str, int]:
    """Count the documents that have a word as two, as "new york" for "newyork"."""
    splits = [(form[:at], form[at:]) for at in range(2, len(form) - 1)]
    held = reader.frequencies(Field.FORMS, [half for halves in splits for half in halves])
    splits = [halves for halves, a, b in zip(splits, held[::2], held[1::2], strict=True) if a and b]
    phrases = [forms_and_stems(halves, profile.language)[1] for halves in splits]
    return dict(zip(map(" ".join, splits), _pair_counts(phrases, reader), strict=True))


def _pair_counts(pairs: Sequence[Sequence[str]], reader: Reader) -> list[int]:
    return reader.counts([phrase_in(None, tuple(stems)) for stems in pairs])


def _swaps(word: str) -> list[str]:
    return [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]


def _likelihood(typed: str, meant: str) -> float:
    """The error model of a noisy channel: Kernighan, Church and Gale (COLING 1990)."""
    odds = SAME_LETTERS_ODDS if set(typed) == set(meant) - {" "} else 1
    odds *= SAME_INITIAL_ODDS if typed[0] == meant[0] else 1
    return odds / SLIP_ODDS ** OSA.distance(typed, meant)
