"""Find a query's words and phrases in texts, whatever their case, accents and endings."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from clustering.text import Language, Tokens, fold, hash_words
from clustering.text.hashing import KeyTable
from searchui.index.aliases import find_aliases
from searchui.index.compounds import find_compounds
from searchui.index.fields import SEPARATOR, forms_and_stems
from searchui.index.profile import Stems
from searchui.index.sentences import sentence_breaks

# A longer text is read in stretches, since its words take twenty times its own memory.
STRETCH = 500_000
# So many of a language's commonest words are stemmed once and for all.
COMMON_WORDS = 30_000
_CASE_BIT = 32  # of ASCII


class Match(NamedTuple):
    start: int
    end: int
    target: int  # the number of the word or phrase


as_match = partial(tuple.__new__, Match)


def find_matches(
    texts: Sequence[str], targets: Sequence[Stems], language: Language
) -> list[list[Match]]:
    """Return each text's matches in order, the longest first where several start together."""
    if not texts or not targets:
        return [[] for _ in texts]
    if max(map(len, texts)) <= STRETCH:
        return _find(texts, targets, language)
    return [_find_in_stretches(text, targets, language) for text in texts]


def _find_in_stretches(text: str, targets: Sequence[Stems], language: Language) -> list[Match]:
    matches, at = [], 0
    while at < len(text):
        stop = at + STRETCH
        if stop < len(text):
            cuts = (text.rfind(mark, at + STRETCH // 2, stop) for mark in ("\n\n", ". ", " "))
            stop = next((cut + 1 for cut in cuts if cut > 0), stop)
        [found] = _find([text[at:stop]], targets, language)
        matches += [Match(at + m.start, at + m.end, m.target) for m in found]
        at = stop
    return matches


def _find(texts: Sequence[str], targets: Sequence[Stems], language: Language) -> list[list[Match]]:
    tokens = language.scan(texts)
    # Stemming is the slow part, so it is kept to the uncommon words that could match.
    common, common_stems = _common_words(language)
    rows, is_likely = common.rows(tokens.form_hashes), _likely_forms(tokens, targets, language)
    stems, unknown = common_stems[rows], np.flatnonzero(is_likely & (rows < 0))
    stems[unknown] = hash_words(forms_and_stems(tokens.forms(unknown), language)[1])
    occurrences = _occurrences(tokens, stems, targets)
    if any(len(target) == 1 for target in targets):
        occurrences.append(_alias_occurrences(tokens, is_likely, targets, language))
    firsts, lasts, numbers = np.concatenate(occurrences, axis=1)
    limits = tokens.bounds[tokens.bounds.searchsorted(firsts, "right")]
    order = np.lexsort((numbers, -lasts, firsts))
    order = order[(lasts < limits)[order]]
    firsts, lasts, numbers = firsts[order], lasts[order], numbers[order]
    columns = (tokens.start[firsts], tokens.end[lasts], numbers)
    matches = list(map(as_match, zip(*(column.tolist() for column in columns), strict=True)))
    return [matches[a:b] for a, b in pairwise(firsts.searchsorted(tokens.bounds).tolist())]


def _occurrences(tokens: Tokens, stems: np.ndarray, targets: Sequence[Stems]) -> list[np.ndarray]:
    """Return three rows for each target: its occurrences' first words, last words and target."""
    phrases = [[stem for stem in target if stem != SEPARATOR] for target in targets]
    hashes = iter(hash_words(list(chain(*phrases))))
    wanted = [list(islice(hashes, len(phrase))) for phrase in phrases]
    breaks = sentence_breaks(tokens) if any(phrase[1:] for phrase in phrases) else tokens.form[:0]
    opens = np.equal.outer([phrase[0] for phrase in wanted], stems).any(axis=0)
    candidates = np.flatnonzero(opens.take(tokens.form))
    openers, found = stems[tokens.form[candidates]], []
    for number, (first, *others) in enumerate(wanted):
        at = candidates[(openers == first) & (candidates + len(others) < len(tokens.form))]
        for offset, stem in enumerate(others, 1):
            at = at[stems[tokens.form[at + offset]] == stem]
        lasts = at + len(others)
        if others and SEPARATOR not in targets[number]:
            is_whole = breaks.searchsorted(at, "right") == breaks.searchsorted(lasts, "right")
            at, lasts = at[is_whole], lasts[is_whole]
        found.append(np.array([at, lasts, np.full(len(at), number)]))
    return found


def _alias_occurrences(
    tokens: Tokens, is_likely: np.ndarray, targets: Sequence[Stems], language: Language
) -> np.ndarray:
    """Likewise for the words whose alias is a target, as "e-mail" is found by "email"."""
    firsts, lasts, ids, spellings = find_aliases(
        tokens, find_compounds(tokens, is_likely), language
    )
    _, stems = forms_and_stems(spellings, language)
    numbers = {target: number for number, target in enumerate(targets)}
    of_alias = np.array([numbers.get((stem,), -1) for stem in stems], np.intp)[ids]
    return np.array([firsts, lasts, of_alias])[:, of_alias >= 0]


def _likely_forms(tokens: Tokens, targets: Sequence[Stems], language: Language) -> np.ndarray:
    """Mark the forms that begin with the same letter as a word of the targets."""
    if not _keeps_initials(language):
        return np.ones(len(tokens.form_hashes), bool)
    starts = tokens.offsets(tokens.first)
    initials = tokens.codes[starts].astype(np.intp)
    wanted = {"", *(_initial(stem[0]) for stem in chain(*targets))}  # "ʿAli" begins with none
    is_wanted = np.bincount(initials, minlength=1) > 0
    codes = np.flatnonzero(is_wanted)
    is_wanted[codes] = [_initial(chr(code)) in wanted for code in codes.tolist()]
    if not language.respells:
        return is_wanted[initials]
    # Respelling changes the first letter of "β", "oedema" and "aetiology".
    first, second = initials | _CASE_BIT, tokens.codes.take(starts + 1, mode="clip") | _CASE_BIT
    is_digraph = ((first == ord("a")) | (first == ord("o"))) & (second == ord("e"))
    return is_wanted[initials] | is_digraph | ((initials >= ord("Α")) & (initials <= ord("ω")))


@lru_cache(maxsize=20_000)
def _initial(letter: str) -> str:
    return unicodedata.normalize("NFD", fold(letter))[:1]


@cache
def _keeps_initials(language: Language) -> bool:
    """Whether stems begin as their words do. In Arabic and Indonesian they may not."""
    common = [word for word in islice(language.frequencies, 3000) if word.isalpha()]
    pairs = zip(*forms_and_stems(common, language), strict=True)
    return bool(common) and all(_initial(form[0]) == _initial(stem[0]) for form, stem in pairs)


@cache
def _common_words(language: Language) -> tuple[KeyTable, np.ndarray]:
    """Return their forms, and the hashes of their stems with a last 0 for any other word."""
    words = list(islice(language.frequencies, COMMON_WORDS))
    stems = hash_words(forms_and_stems(words, language)[1])
    return KeyTable(hash_words(words)), np.append(stems, np.uint64(0))
