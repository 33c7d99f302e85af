"""Find a query's words and phrases in texts, whatever their case, accents and endings."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, islice

import numpy as np

from clustering.text import Gap, Language, Tokens, fold, hash_words
from searchui.index.fields import forms_and_stems
from searchui.index.profile import Stems

# Start, end, the number of the word or phrase, and the start of its sentence.
Match = tuple[int, int, int, int]


def find_matches(
    texts: Sequence[str], targets: Sequence[Stems], language: Language
) -> list[list[Match]]:
    """Return each text's matches in order, the longest first where several start together."""
    found: list[list[Match]] = [[] for _ in texts]
    if not texts or not targets:
        return found
    tokens = language.scan(texts)
    # Stemming is the slow part, so it is kept to the words that could match.
    likely = _alike_forms(texts, tokens, targets) if _keeps_initials(language) else slice(None)
    stems = np.zeros(len(tokens.form_hashes), np.uint64)
    stems[likely] = hash_words(forms_and_stems(tokens.forms(likely), language)[1])
    firsts, lasts, numbers = _occurrences(tokens, stems, targets)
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


def _occurrences(tokens: Tokens, stems: np.ndarray, targets: Sequence[Stems]) -> np.ndarray:
    """Return three rows: each occurrence's first word, last word and target."""
    wanted = np.split(hash_words(list(chain(*targets))), np.cumsum(list(map(len, targets)))[:-1])
    opens = np.equal.outer([phrase[0] for phrase in wanted], stems).any(axis=0)
    candidates = np.flatnonzero(opens[tokens.form])
    openers, found = stems[tokens.form[candidates]], []
    for number, (first, *others) in enumerate(wanted):
        at = candidates[(openers == first) & (candidates + len(others) < len(tokens.form))]
        for offset, stem in enumerate(others, 1):
            at = at[stems[tokens.form[at + offset]] == stem]
        found.append((at, at + len(others), np.full(len(at), number)))
    return np.concatenate(found, axis=1)


def _alike_forms(texts: Sequence[str], tokens: Tokens, targets: Sequence[Stems]) -> np.ndarray:
    """Return the forms that begin with the same letter as a word of the targets."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<u4")
    origins = np.cumsum([0, *map(len, texts[:-1])]).repeat(np.diff(tokens.bounds))
    initials = np.empty(len(tokens.form_hashes), np.intp)
    initials[tokens.form] = codes[origins + tokens.start]
    wanted = {_initial(stem[0]) for stem in chain(*targets)}
    is_wanted = np.bincount(initials, minlength=1) > 0
    for code in np.flatnonzero(is_wanted).tolist():
        is_wanted[code] = _initial(chr(code)) in wanted
    return np.flatnonzero(is_wanted[initials])


@lru_cache(maxsize=20_000)
def _initial(letter: str) -> str:
    return unicodedata.normalize("NFD", fold(letter))[:1]


@cache
def _keeps_initials(language: Language) -> bool:
    """Whether stems begin as their words do. In Arabic and Indonesian they may not."""
    common = [word for word in islice(language.frequencies, 3000) if word.isalpha()]
    pairs = zip(*forms_and_stems(common, language), strict=True)
    return bool(common) and all(_initial(form[0]) == _initial(stem[0]) for form, stem in pairs)
