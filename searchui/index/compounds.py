"""Words that marks tie together, as in "e-mail", "U.S.A." and "1,000".

People leave such marks out, so a compound is known by its parts and by its solid spelling.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clustering.text import Gap, Language, Tokens
from clustering.text.tokens import NUMERIC, UNSPACED

# Marks that end a word for the analyzer, though they may stand inside one: zero-width
# characters, Hebrew's hyphen and signs of abbreviation, and Catalan's dot.
_INNER_MARKS = "\u200b\u200e\u200f\ufeff־׳״·"
_JOINING_MARKS = "-‐‑–－.．_＿/／@＠&＆:"
# An apostrophe ties only digits: an elided article, as in "l'eau", is a word apart.
_THOUSANDS_MARKS = ",\xa0\u2009\u202f'’"
_LINKS = frozenset(_INNER_MARKS + _JOINING_MARKS)
_MARK = re.compile(f"[{re.escape(_INNER_MARKS + _JOINING_MARKS + _THOUSANDS_MARKS)}]")
_BETWEEN_DIGITS = re.compile(rf"{_MARK.pattern}(?<=\d.)(?=\d)")
_THOUSANDS = re.compile(r"(?!0)\d{1,3}(?:\D\d{3})+")
# These languages write 1,000.5, and the others 1.000,5.
_DECIMAL_POINT = "ar bn en ga gu ha he hi ja ko mr ms ne so sw ta th tl ur yo zh zu"
# A part number or an ISBN is the same however it is grouped, but "1-2" is not 12.
_SERIAL_LENGTH = 6


class Compounds(NamedTuple):
    """Compound i is the words from `firsts[i]` through `lasts[i]`."""

    firsts: np.ndarray
    lasts: np.ndarray
    written: list[str]


def links(texts: Sequence[str], tokens: Tokens) -> np.ndarray:
    """Return the words that a single mark ties to the word before."""
    # Most words follow a plain space, and are ruled out without a look at the text.
    may_link = tokens.gap != Gap.SPACE.value
    is_number = tokens.shape & NUMERIC > 0
    may_link[1:] |= is_number[1:] & is_number[:-1]
    for row in [row for row, text in enumerate(texts) if "\u200b" in text]:
        words = slice(*tokens.bounds[row : row + 2])
        may_link[words] |= tokens.shape[words] & UNSPACED == 0
    rows = np.flatnonzero(may_link & (tokens.gap != Gap.STOP.value))
    rows = rows[tokens.start[rows] - tokens.end[rows - 1] == 1]
    starts = tokens.start[rows]
    groups = is_number[rows] & is_number[rows - 1] & (tokens.end[rows] - starts == 3)
    marks = zip(_cut(texts, tokens, rows, starts - 1, starts), groups.tolist(), strict=True)
    return rows[[mark in _LINKS or (group and mark in _THOUSANDS_MARKS) for mark, group in marks]]


def find_compounds(texts: Sequence[str], tokens: Tokens) -> Compounds:
    """Return the runs of linked words, in order."""
    later = links(texts, tokens)
    breaks = np.ones(len(later) + 1, bool)
    breaks[1:-1] = later[1:] > later[:-1] + 1
    firsts, lasts = later[breaks[:-1]] - 1, later[breaks[1:]]
    written = _cut(texts, tokens, firsts, tokens.start[firsts], tokens.end[lasts])
    return Compounds(firsts, lasts, written)


def _cut(
    texts: Sequence[str], tokens: Tokens, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> list[str]:
    """Cut a stretch from the text of each of some words."""
    owners = tokens.bounds[1:].searchsorted(rows, "right")
    places = zip(owners.tolist(), starts.tolist(), ends.tolist(), strict=True)
    return [texts[owner][start:end] for owner, start, end in places]


def solid(compound: str, language: Language) -> str:
    """Return a compound without its marks, or "" if it would then mean something else.

    >>> from clustering.text import get_language
    >>> [solid(text, get_language("en")) for text in ("COVID-19", "1,000", "1.000")]
    ['COVID19', '1000', '']
    """
    plain, marks = _MARK.sub("", compound), _BETWEEN_DIGITS.findall(compound)
    if not marks:
        return plain
    if marks.count("." if language.code in _DECIMAL_POINT else ",") == 1:
        return ""
    return plain if len(plain) >= _SERIAL_LENGTH or _THOUSANDS.fullmatch(compound) else ""
