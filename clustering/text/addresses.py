"""Words that are not prose: those of a web or mail address, a handle or a piece of markup."""

from functools import cache

import numpy as np

from clustering.text.kernels import kernel
from clustering.text.languages import Language
from clustering.text.lexicon import MUTED
from clustering.text.tokens import CAPITAL, Gap, hash_words

_SPACE, _AMPERSAND, _DOT, _SLASH, _COLON, _SEMICOLON, _OPENS, _CLOSES, _AT = b" &./:;<>@"
_LONGEST_TAG = 300  # characters


@kernel
def mute_addresses(
    words: np.ndarray, bounds: np.ndarray, codes: np.ndarray, origins: np.ndarray, tells: np.ndarray
) -> None:
    """Mark such words as MUTED. Document i has `codes[origins[i]:origins[i + 1]]`.

    `tells` are the stems that show an address when a dot joins them to a word, as in "x.org".
    """
    for document in range(len(bounds) - 1):
        text, first = codes[origins[document] : origins[document + 1]], bounds[document]
        muted_until = 0
        for at in range(first, bounds[document + 1]):
            word, start = words[at], np.int64(words[at].start)
            if word.gap != Gap.SPACE and start and start >= muted_until:
                before, end = text[start - 1], start + word.length
                second = text[start - 2] if before == _SLASH else 0
                if second == _OPENS or (before == _OPENS and not word.marks & CAPITAL):
                    muted_until = _end_of_tag(text, start)
                elif before == _AMPERSAND and end < len(text) and text[end] == _SEMICOLON:
                    muted_until = end
                elif (
                    before == _AT
                    or (second == _SLASH and text[start - 3] == _COLON)
                    or (before == _DOT and word.gap == Gap.JOINED and _tells(words, at, tells))
                ):
                    muted_until = _mute_back(words, first, at, text)
            if start < muted_until:
                word.marks |= MUTED


@cache
def address_stems(language: Language) -> np.ndarray:
    """Return the `tells` of `mute_addresses`. The first opens an address, and the rest end one."""
    return hash_words(language.stems(["www", "com", "org", "edu", "gov", "html"]))


@kernel
def _tells(words: np.ndarray, at: int, tells: np.ndarray) -> bool:
    return words[at - 1].stem == tells[0] or (tells == words[at].stem).any()


@kernel
def _end_of_tag(text: np.ndarray, start: int) -> int:
    """Return 0 if the bracket does not close, as in "x<y"."""
    for at in range(start, min(start + _LONGEST_TAG, len(text))):
        if text[at] == _CLOSES or text[at] == _OPENS:
            return at * (text[at] == _CLOSES)
    return 0


@kernel
def _mute_back(words: np.ndarray, first: int, at: int, text: np.ndarray) -> int:
    """Mute the earlier words of an address, and return where it ends: at a space, or in Chinese."""
    start = end = np.int64(words[at].start)
    while start and _SPACE < text[start - 1] < 128:
        start -= 1
    while end < len(text) and _SPACE < text[end] < 128:
        end += 1
    while at > first and words[at - 1].start >= start:
        at -= 1
        words[at].marks |= MUTED
    return int(end)
