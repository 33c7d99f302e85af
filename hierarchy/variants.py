"""Tell which terms are one: a phrase and its abbreviation, or two ways to space a compound.

Abbreviations follow Schwartz and Hearst, "A Simple Algorithm for Identifying Abbreviation
Definitions in Biomedical Text" (2003).
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from clustering.text import Gap, fold
from hierarchy.words import Lemmas, Words

MAX_SPELT_OUT = 5  # words
_MIN_SAVING = 3  # times the letters: "time (TE)" is only the end of "echo time"
# "PCA" may stand for several things, and then for none of them here.
MIN_AGREEMENT = 0.75
# Of the documents with an abbreviation, so many must spell it out, unless several do.
MIN_DEFINED_SHARE, ENOUGH_DEFINITIONS = 0.2, 3
# An abbreviation names its term if it is so many times as common as the words: "SQL".
_ABBREVIATION_ODDS = 4


def find_abbreviations(words: Words) -> dict[Lemmas, Lemmas]:
    """Return what each abbreviation stands for, where the collection defines it in one way.

    A search ignores case, so "ALL" and "US" stay apart: they would find "all" and "us".
    """
    text = words.text
    uses = np.bincount(words.lemma, minlength=len(words.lemmas))
    is_apart = np.bincount(words.lemma, words.is_acronym[text.form], len(uses)) > uses / 2
    number = {lemma: row for row, lemma in enumerate(words.lemmas) if is_apart[row]}
    meanings: dict[int, Counter[Lemmas]] = defaultdict(Counter)
    for document, offset, short in text.bracketed:
        first, last = text.bounds[document : document + 2]
        end = first + np.searchsorted(text.start[first:last], offset)
        if fold(short) in number and (start := _spelt_out(words, fold(short), first, end)) < end:
            meanings[number[fold(short)]][tuple(words.lemma[start:end].tolist())] += 1
    found: dict[Lemmas, Lemmas] = {}
    for lemma, counts in meanings.items():
        [(meaning, count)] = counts.most_common(1)
        holders = len(np.unique(text.document[words.lemma == lemma]))
        is_usual = count >= min(ENOUGH_DEFINITIONS, MIN_DEFINED_SHARE * holders)
        if is_usual and count >= MIN_AGREEMENT * counts.total() and lemma not in meaning:
            found[lemma,] = meaning
    return found


def unite(words: Words, terms: Sequence[Lemmas], abbreviations: dict[Lemmas, Lemmas]) -> np.ndarray:
    """Return for each term the first of `terms` that is the same."""
    first: dict[str, int] = {}
    meant = (abbreviations.get(term, term) for term in terms)
    solid = ("".join(words.lemmas[lemma] for lemma in term) for term in meant)
    return np.array([first.setdefault(letters, row) for row, letters in enumerate(solid)], int)


def in_order(
    same: np.ndarray, united: np.ndarray, spread: np.ndarray, is_short: Sequence[bool]
) -> list[list[int]]:
    """Return each term's variants, led by the one that names it, and the commonest term first.

    `same` is from `unite`. `spread` counts a variant's sections, and `united` those of its term.
    """
    use = spread / np.where(is_short, _ABBREVIATION_ODDS, 1)
    variants: dict[int, list[int]] = {}
    for row in np.lexsort((-use, same, -united[same])).tolist():
        variants.setdefault(same[row], []).append(row)
    return list(variants.values())


def _spelt_out(words: Words, short: str, first: int, end: int) -> int:
    """Return where the fewest words before `end` begin that hold the letters, or else `end`."""
    text, letters = words.text, ""
    for start in range(end - 1, max(end - MAX_SPELT_OUT, first) - 1, -1):
        letters = words.folded[text.form[start]] + letters
        rest = iter(letters[1:])
        is_long = len(letters) >= _MIN_SAVING * len(short)
        if is_long and letters[0] == short[0] and all(letter in rest for letter in short[1:]):
            return end if words.folded[text.form[start]] in text.language.stop_words else start
        if text.gap[start] > Gap.SPACE:
            break
    return end
