"""Correct and complete what was typed, from the collection's own words."""

import string
from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from searchui.errors import UserError
from searchui.index.clauses import phrase_in
from searchui.index.engine import Reader
from searchui.index.fields import Field
from searchui.index.planning import MIN_PREFIX_LENGTH, plan
from searchui.index.profile import Profile, Word
from searchui.index.tree import EVERYTHING

MAX_CORRECTIONS = 4
CORRECTED_LENGTHS = range(3, 31)
# A word of the collection counts as a slip if it is in few documents and a neighbour in many.
FEW_DOCUMENTS, FEW_SHARE, MUCH_COMMONER = 5, 0.0005, 30
# Two slips are looked for only in longer words, and only among those that begin alike.
TWO_SLIPS_LENGTH = 6
ALIKE_WORDS = 3000
COMPLETIONS = 8


def correct(text: str, profile: Profile, reader: Reader) -> str | None:
    """Return the query with its misspelt words replaced, or None if it seems right."""
    words = [word for word in plan(text, profile, reader).words if _is_checked(word, text, profile)]
    counts = reader.frequencies(Field.FORMS, [word.form for word in words])
    few = max(FEW_DOCUMENTS, FEW_SHARE * reader.search(EVERYTHING, 0).total)
    doubtful = [(word, count) for word, count in zip(words, counts, strict=True) if count <= few]
    corrected = text
    for word, count in reversed(doubtful[:MAX_CORRECTIONS]):
        if better := _correction(word, count, profile, reader):
            corrected = corrected[: word.start] + _spelt(better, profile) + corrected[word.end :]
    return corrected if corrected != text else None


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
    is_found = count or reader.frequencies(Field.TEXT, [word.stem])[0]
    if is_found and form in profile.language.rarities:
        # Word lists hold common slips too, such as "recieve".
        candidates = [edit for edit in _single_edits(form, "") if len(edit) == len(form)]
    else:
        [tally] = reader.tally(
            EVERYTHING, Field.FORMS, [form[: 2 if form.isascii() else 1]], ALIKE_WORDS
        )
        alike = [other for other, _ in tally]
        letters = string.ascii_lowercase if form.isascii() else "".join({*form}.union(*alike[:99]))
        candidates = list(_single_edits(form, letters))
        if not is_found and len(form) >= TWO_SLIPS_LENGTH:
            near = process.extract(form, alike, scorer=OSA.distance, score_cutoff=2, limit=None)
            candidates += [other for other, _, _ in near]
    candidates = sorted(set(candidates) - {form})
    counts = zip(candidates, reader.frequencies(Field.FORMS, candidates), strict=True)
    commoner = {other: held for other, held in counts if held > count * MUCH_COMMONER}
    return max(commoner, key=lambda other: commoner[other] * _likelihood(form, other), default=None)


def _single_edits(word: str, letters: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in letters:
            yield head + letter + tail
            yield head + letter + tail[1:]


def _likelihood(typed: str, meant: str) -> float:
    """People swap and double letters more than they mistake them, and seldom the first one."""
    same_letters, same_start = set(typed) == set(meant), typed[0] == meant[0]
    return (
        (20 if same_letters else 1) * (10 if same_start else 1) / 100 ** OSA.distance(typed, meant)
    )


def complete(typed: str, profile: Profile, reader: Reader) -> list[str]:
    """Return queries that finish the last word, if possible as a phrase with the one before."""
    try:
        words = plan(typed, profile, reader).words
        if not words or words[-1].end < len(typed):
            return []
        last = words[-1]
        before = typed[: last.start]
        if len(last.form) < MIN_PREFIX_LENGTH and not before:
            return []
        # Leave out what hangs on the last word: a field's name, an open bracket, "W-".
        context = before.rpartition(" ")[0]
        is_alternative = len(words) == 1 or context.endswith(" OR")
        query = EVERYTHING if is_alternative else plan(context, profile, reader).strict
    except UserError:  # a query that is half typed may well be refused
        return []
    [tally] = reader.tally(query, Field.FORMS, [last.form], 3 * COMPLETIONS)
    skipped = profile.stop_words | {word.form for word in words[:-1]}
    forms = [form for form, _ in tally if form not in skipped and "'" not in form]
    # Forms of one stem find the same documents, so only the commonest is offered.
    by_stem: dict[str, str] = {}
    for stem, form in zip(profile.language.stems(forms), forms, strict=True):
        by_stem.setdefault(stem, form)
    stems = list(by_stem)
    if not is_alternative:
        pairs = {s: reader.search(phrase_in(None, (words[-2].stem, s)), 0).total for s in stems}
        stems = sorted(filter(pairs.get, stems), key=lambda stem: -pairs[stem]) or stems
    return [before + _spelt(by_stem[stem], profile) for stem in stems[:COMPLETIONS]]


def _spelt(form: str, profile: Profile) -> str:
    """Give a folded word back its usual accents."""
    return profile.language.usual_spellings.get(form, form)
