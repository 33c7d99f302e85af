"""Words that marks tie together, as in "e-mail", "U.S.A." and "1,000".

People leave such marks out, so a compound is known by its parts and by its solid spelling.
"""

import re
from typing import NamedTuple

import numpy as np

from clustering.text import Gap, Language, Tokens
from clustering.text.kernels import kernel
from clustering.text.tokens import NUMERIC, UNSPACED, Spans

# Marks that end a word for the analyzer, though they may stand inside one: zero-width
# characters, Hebrew's hyphen and signs of abbreviation, and Catalan's dot.
_INNER_MARKS = "\u200b\u200e\u200f\ufeff־׳״·"
_JOINING_MARKS = "-‐‑–－.．_＿/／@＠&＆:"
# An apostrophe ties only digits: an elided article, as in "l'eau", is a word apart.
_THOUSANDS_MARKS = ",\xa0\u2009\u202f'’"
_HIDDEN_SPACE = 0x200B
_LINK, _GROUPING = 1, 2
_ROLES = np.zeros(2**16, np.uint8)  # of each code point
_ROLES[list(map(ord, _INNER_MARKS + _JOINING_MARKS))] = _LINK
_ROLES[list(map(ord, _THOUSANDS_MARKS))] = _GROUPING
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


def links(tokens: Tokens) -> np.ndarray:
    """Return the words that a single mark ties to the word before."""
    return _links(tokens.spans, tokens.codes, tokens.origins, _ROLES)


@kernel
def _links(spans: Spans, codes: np.ndarray, origins: np.ndarray, roles: np.ndarray) -> np.ndarray:
    bounds, start, end, gap, shape = spans
    linked, count = np.empty(len(start), np.intp), 0
    for text in range(len(bounds) - 1):
        for word in range(bounds[text] + 1, bounds[text + 1]):
            mark = codes[origins[text] + start[word] - 1]
            role = roles[min(mark, len(roles) - 1)]
            if role and start[word] - end[word - 1] == 1 and gap[word] != Gap.STOP:
                if role == _GROUPING:
                    is_link = (
                        shape[word] & shape[word - 1] & NUMERIC > 0 and end[word] - start[word] == 3
                    )
                else:  # Khmer parts its words so
                    is_link = not (mark == _HIDDEN_SPACE and shape[word] & UNSPACED)
                if is_link:
                    linked[count] = word
                    count += 1
    return linked[:count]


def find_compounds(tokens: Tokens, openers: np.ndarray | None = None) -> Compounds:
    """Return the runs of linked words, in order. A mask of forms keeps to those that they open."""
    later = links(tokens)
    breaks = np.ones(len(later) + 1, bool)
    breaks[1:-1] = later[1:] > later[:-1] + 1
    firsts, lasts = later[breaks[:-1]] - 1, later[breaks[1:]]
    if openers is not None:
        wanted = openers[tokens.form[firsts]]
        firsts, lasts = firsts[wanted], lasts[wanted]
    return Compounds(firsts, lasts, tokens.written(firsts, lasts))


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
