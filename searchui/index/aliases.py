"""Further spellings that find words: "email" for "e-mail", "2094383" for "GD2094383"."""

import re
from typing import NamedTuple

import numpy as np

from clustering.text import Language, Tokens
from clustering.text.folding import fold_all
from clustering.text.tokens import NUMERIC
from searchui.index.compounds import Compounds, solid

_INNER_WORD = re.compile(
    r"""
      [^\W\d_]+ (\d{4,})               # a serial number after its prefix
    | (\d{5,}) [^\W\d_]+
    | \d+ (?!(?:st|nd|rd|th)$) ([^\W\d_]{2,})  # the unit of "10mg"
    | [ld]' ([aeiouh][^\W\d_]{2,})     # after a French article, in a text of another language
    """,
    re.VERBOSE,
)


class Aliases(NamedTuple):
    """The words from `firsts[i]` through `lasts[i]` are also the one word `spellings[ids[i]]`."""

    firsts: np.ndarray
    lasts: np.ndarray
    ids: np.ndarray
    spellings: list[str]


def find_aliases(tokens: Tokens, compounds: Compounds, language: Language) -> Aliases:
    """Return the solid spellings of compounds, and the words within words."""
    numbers: dict[str, int] = {"": -1}

    def number(spelling: str) -> int:
        return numbers.setdefault(spelling, len(numbers) - 1)

    solids = {written: number(solid(written, language)) for written in set(compounds.written)}
    of_form, mixed = np.full(len(tokens.first), -1), _mixed_forms(tokens)
    inner = map(_INNER_WORD.fullmatch, fold_all(tokens.forms(mixed)))
    of_form[mixed] = [number(found[found.lastindex or 0] if found else "") for found in inner]
    words = np.flatnonzero((of_form >= 0)[tokens.form])
    of_compound = np.fromiter(map(solids.get, compounds.written), np.intp, len(compounds.written))
    ids = np.concatenate([of_compound, of_form[tokens.form[words]]])
    firsts, lasts = (np.concatenate([ends, words]) for ends in (compounds.firsts, compounds.lasts))
    return Aliases(firsts[ids >= 0], lasts[ids >= 0], ids[ids >= 0], list(numbers)[1:])


def _mixed_forms(tokens: Tokens) -> np.ndarray:
    """Return the forms that have a digit at just one end, or an apostrophe after one letter."""
    words = tokens.first
    starts, rests = tokens.offsets(words), tokens.end[words] - tokens.start[words] - 1
    second, last = tokens.codes[starts + (rests > 0)], tokens.codes[starts + rests]
    is_mixed = (tokens.shape[words] & NUMERIC > 0) != ((last >= ord("0")) & (last <= ord("9")))
    return np.flatnonzero(is_mixed | (second == ord("'")) | (second == ord("’")))
