"""Find a query's words and phrases in texts, whatever their case, accents and endings."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, islice

import numpy as np

from clustering.text import Gap, Language, Tokens, fold, hash_words
from searchui.index.aliases import find_aliases
from searchui.index.compounds import Compounds, find_compounds
from searchui.index.fields import SEPARATOR, forms_and_stems
from searchui.index.profile import Stems
from searchui.index.sentences import sentence_breaks

# Start, end, the number of the word or phrase, and the start of its sentence.
Match = tuple[int, int, int, int]
_CASE_BIT = 32  # of ASCII


def find_matches(
    texts: Sequence[str], targets: Sequence[Stems], language: Language
) -> list[list[Match]]:
    """Return each text's matches in order, the longest first where several start together."""
    found: list[list[Match]] = [[] for _ in texts]
    if not texts or not targets:
        return found
    tokens = language.scan(texts)
    # Stemming is the slow part, so it is kept to the words that could match.
    is_likely = _likely_forms(tokens, targets, language)
    stems = np.zeros(len(is_likely), np.uint64)
    stems[is_likely] = hash_words(forms_and_stems(tokens.forms(is_likely), language)[1])
    occurrences = _occurrences(tokens, stems, targets)
    if any(len(target) == 1 for target in targets):
        occurrences += _alias_occurrences(texts, tokens, is_likely, targets, language)
    firsts, lasts, numbers = np.concatenate(occurrences, axis=1)
    owners = np.asarray(tokens.bounds.searchsorted(firsts, "right")) - 1
    stops = np.flatnonzero(tokens.gap == Gap.STOP.value)
    sentences = tokens.start[stops[stops.searchsorted(firsts, "right") - 1]]
    order = np.lexsort((numbers, -lasts, firsts))
    order = order[(lasts < tokens.bounds[owners + 1])[order]]
    columns = (tokens.start[firsts], tokens.end[lasts], numbers, sentences)
    matches = zip(*(column[order].tolist() for column in columns), strict=True)
    for owner, match in zip(owners[order].tolist(), matches, strict=True):
        found[owner].append(match)
    return found


class Scout:
    """Finds a target's first plainly spelt match, without reading every word before it."""

    def __init__(self, target: Stems, language: Language) -> None:
        self._stem, self._language = target[0], language
        self._verdicts: dict[str, bool] = {}
        target = _without_breaks(target)
        # A stemmer often changes a word's last letter, as from "city" to "citi".
        first, *others = (s[:-1] if len(s) > 4 or s[1:].endswith("i") else s for s in target)
        later = "".join(rf"\W++(?i:{re.escape(root)})\w*+" for root in others)
        # A pattern is fast if it starts with fixed text, so it looks behind for the first letter.
        word = rf"{re.escape(first[1:])}(?<=\b(?i:{re.escape(first)}))\w*+"
        self._pattern = re.compile(f"({word}){later}")

    def find(self, text: str, reach: int) -> int | None:
        for hit in self._pattern.finditer(text, 0, reach):
            start = hit.start() - 1
            word = text[start : hit.end(1)]
            if word not in self._verdicts:
                self._verdicts[word] = forms_and_stems([word], self._language)[1] == [self._stem]
            if self._verdicts[word]:
                return start
        return None


def _occurrences(tokens: Tokens, stems: np.ndarray, targets: Sequence[Stems]) -> list[np.ndarray]:
    """Return three rows for each target: its occurrences' first words, last words and target."""
    phrases = list(map(_without_breaks, targets))
    hashes = iter(hash_words(list(chain(*phrases))))
    wanted = [list(islice(hashes, len(phrase))) for phrase in phrases]
    breaks = sentence_breaks(tokens) if any(phrase[1:] for phrase in phrases) else tokens.form[:0]
    opens = np.equal.outer([phrase[0] for phrase in wanted], stems).any(axis=0)
    candidates = np.flatnonzero(opens[tokens.form])
    openers, found = stems[tokens.form[candidates]], []
    for number, (first, *others) in enumerate(wanted):
        at = candidates[(openers == first) & (candidates + len(others) < len(tokens.form))]
        for offset, stem in enumerate(others, 1):
            at = at[stems[tokens.form[at + offset]] == stem]
        if others and SEPARATOR not in targets[number]:
            at = at[
                breaks.searchsorted(at, "right") == breaks.searchsorted(at + len(others), "right")
            ]
        found.append(np.array([at, at + len(others), np.full(len(at), number)]))
    return found


def _alias_occurrences(
    texts: Sequence[str],
    tokens: Tokens,
    is_likely: np.ndarray,
    targets: Sequence[Stems],
    language: Language,
) -> list[np.ndarray]:
    """Likewise for the words whose alias is a target, as "e-mail" is found by "email"."""
    compounds = find_compounds(texts, tokens)
    rows = np.flatnonzero(is_likely[tokens.form[compounds.firsts]])
    written = [compounds.written[row] for row in rows.tolist()]
    likely = Compounds(compounds.firsts[rows], compounds.lasts[rows], written)
    firsts, lasts, ids, spellings = find_aliases(tokens, likely, language)
    _, stems = forms_and_stems(spellings, language)
    numbers = {target: number for number, target in enumerate(targets)}
    of_alias = np.array([numbers.get((stem,), -1) for stem in stems], np.intp)[ids]
    return [np.array([firsts, lasts, of_alias])[:, of_alias >= 0]]


def _without_breaks(target: Stems) -> Stems:
    return tuple(stem for stem in target if stem != SEPARATOR)


def _likely_forms(tokens: Tokens, targets: Sequence[Stems], language: Language) -> np.ndarray:
    """Mark the forms that begin with the same letter as a word of the targets."""
    if not _keeps_initials(language):
        return np.ones(len(tokens.form_hashes), bool)
    starts = tokens.start[tokens.first]
    initials = tokens.codes_at(tokens.first, starts).astype(np.intp)
    wanted = {"", *(_initial(stem[0]) for stem in chain(*targets))}  # "ʿAli" begins with none
    is_wanted = np.bincount(initials, minlength=1) > 0
    for code in np.flatnonzero(is_wanted).tolist():
        is_wanted[code] = _initial(chr(code)) in wanted
    if not language.respells:
        return is_wanted[initials]
    # Respelling changes the first letter of "β", "oedema" and "aetiology".
    seconds = tokens.codes_at(tokens.first, np.minimum(starts + 1, tokens.end[tokens.first] - 1))
    is_digraph = (seconds | _CASE_BIT == ord("e")) & np.isin(initials | _CASE_BIT, tuple(b"ao"))
    return is_wanted[initials] | is_digraph | (initials > 127)


@lru_cache(maxsize=20_000)
def _initial(letter: str) -> str:
    return unicodedata.normalize("NFD", fold(letter))[:1]


@cache
def _keeps_initials(language: Language) -> bool:
    """Whether stems begin as their words do. In Arabic and Indonesian they may not."""
    common = [word for word in islice(language.frequencies, 3000) if word.isalpha()]
    pairs = zip(*forms_and_stems(common, language), strict=True)
    return bool(common) and all(_initial(form[0]) == _initial(stem[0]) for form, stem in pairs)
