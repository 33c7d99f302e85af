"""Cut texts into words, many texts at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from clustering.text.hashing import hash_each, hash_span, number_distinct
from clustering.text.kernels import kernel

NO_LIMIT = 2**31 - 1


class Gap(IntEnum):
    """What stands between a word and the one before it."""

    JOINED = 0  # nothing, or one tight mark as in "W-2" and "ada@example.org"
    SPACE = 1
    PAUSE = 2  # punctuation inside a sentence
    STOP = 3  # the end of a sentence or a paragraph, or the start of the text


# How a word is written, as bits. A dash, or a like mark, counts if it stands free before it.
CAPITAL, ALL_CAPITALS, AFTER_DASH, UNSPACED, NUMERIC = 1, 2, 4, 8, 16

_OTHER, _BLANK, _NEWLINE, _ENDING, _BAR, _DOT, _JOINER, _DASH, _APOSTROPHE = range(9)
_PLUS, _SHARP, _RULE, _SINGLE, _RAISED, _DIGIT, _LETTER, _UPPER, _MARK = range(9, 18)

# Later patterns win. Scripts written without spaces give a word per character, so a phrase
# search finds any stretch of them.
_PATTERNS = {
    _BLANK: r"[\s\u200b]",
    _NEWLINE: r"\n",
    _ENDING: r"[\p{Sentence_Terminal}…]",
    _BAR: r"[|｜]",
    _DOT: r"[.．]",
    _JOINER: r"[_@&＿＠＆]",
    _DASH: r"[-‐‑–－/／:]",
    _RULE: r"[—·•»›~]",
    _PLUS: r"[+＋]",
    _SHARP: r"[#＃♯]",
    _DIGIT: r"\p{N}",
    _RAISED: r"[⁰¹²³⁴-⁹]",
    _LETTER: r"\p{L}",
    _UPPER: r"\p{Lu}",
    _APOSTROPHE: r"['’‘ʼ＇´`′]",
    _SINGLE: r"[\p{L}&&[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Line_Break=SA}ーｰ]]",
    # With accents go soft hyphens, zero-width joiners and the later parts of a syllable.
    _MARK: r"[\p{M}\xad\u200c\u200d\u2060\u1160-\u11ff\uff9e\uff9f]",
}
_LAST_CODE = 0x3FFFF  # no later plane holds letters


@cache
def _character_kinds() -> np.ndarray:
    codes = np.arange(_LAST_CODE + 1, dtype="<u4")
    characters = codes.tobytes().decode("utf-32-le", "surrogatepass")
    kinds = np.full(_LAST_CODE + 1, _OTHER, np.uint8)
    for kind, pattern in _PATTERNS.items():
        for run in regex.finditer(f"(?V1){pattern}+", characters):
            kinds[run.start() : run.end()] = kind
    return kinds


class Spans(NamedTuple):
    """Where the words of several texts stand, as kernels take them. Tokens explains the fields."""

    bounds: np.ndarray
    start: np.ndarray
    end: np.ndarray
    gap: np.ndarray
    shape: np.ndarray


@dataclass(frozen=True)
class Tokens:
    """The words of several texts: those of text i are rows `bounds[i]` to `bounds[i + 1]`.

    A form is a distinct word; spellings that differ only in ASCII case share one.
    """

    bounds: np.ndarray  # (texts + 1,)
    start: np.ndarray  # (words,) offset in the word's own text
    end: np.ndarray  # (words,)
    gap: np.ndarray  # (words,) a Gap
    shape: np.ndarray  # (words,) bits such as CAPITAL
    form: np.ndarray  # (words,) a row of form_hashes
    form_hashes: np.ndarray  # (forms,)
    first: np.ndarray  # (forms,) the word where each first stands
    origins: np.ndarray  # (texts + 1,) offsets in _joined
    _joined: str
    codes: np.ndarray  # the code points of _joined

    @property
    def spans(self) -> Spans:
        return Spans(self.bounds, self.start, self.end, self.gap, self.shape)

    def forms(self, rows: np.ndarray | slice = slice(None)) -> list[str]:
        """Return the forms, each as it was first written."""
        return self.written(self.first[rows], self.first[rows])

    def written(self, firsts: np.ndarray, lasts: np.ndarray) -> list[str]:
        """Return the text from each word of `firsts` through the matching word of `lasts`."""
        joined, origins = self._joined, self._origins_of(firsts)
        starts, ends = (origins + self.start[firsts]).tolist(), (origins + self.end[lasts]).tolist()
        return [joined[start:end] for start, end in zip(starts, ends, strict=True)]

    def offsets(self, words: np.ndarray) -> np.ndarray:
        """Return where some words start in `codes`."""
        return self._origins_of(words) + self.start[words]

    def codes_at(self, words: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Return the code point at an offset in the text of each of some words."""
        return self.codes[self._origins_of(words) + offsets]

    def _origins_of(self, words: np.ndarray) -> np.ndarray:
        return self.origins[self.bounds.searchsorted(words, side="right") - 1]


def scan(
    texts: Sequence[str],
    *,
    elides: bool = False,
    limit: int = NO_LIMIT,
    join: Callable[..., tuple[np.ndarray, ...]] | None = None,
) -> Tokens:
    """Find the first `limit` words of each text. With `elides`, "l'eau" is two words.

    `join` may join single characters into words, as `segmentation.join_characters` does.

    >>> scan(["C++ isn't W-2."]).forms()
    ['C++', "isn't", 'W', '2']
    """
    joined, codes, edges = _encode(texts)
    *words, hashes = _split(codes, edges, _character_kinds(), elides, limit)
    if join:
        *words, hashes = join(codes, edges, Spans(*words), hashes)
    bounds, start, end, gap, shape = words
    form, first = number_distinct(hashes)
    return Tokens(bounds, start, end, gap, shape, form, hashes[first], first, edges, joined, codes)


def hash_words(words: Sequence[str]) -> np.ndarray:
    """Return a 64-bit id for each word, the same in every process and on every machine."""
    _, codes, edges = _encode(words)
    return hash_each(codes, edges)


def _encode(texts: Sequence[str]) -> tuple[str, np.ndarray, np.ndarray]:
    joined = "".join(texts)
    edges = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)), out=edges[1:])
    return joined, np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4"), edges


@kernel
def _kind(codes: np.ndarray, kinds: np.ndarray, at: int, stop: int) -> int:
    return kinds[min(codes[np.uint64(at)], np.uint32(_LAST_CODE))] if at < stop else _BLANK


@kernel
def _split(
    codes: np.ndarray, edges: np.ndarray, kinds: np.ndarray, elides: bool, limit: int
) -> tuple[np.ndarray, ...]:
    bounds = np.zeros(len(edges), np.int64)
    room = min(len(codes), limit * len(edges))
    starts, ends = np.empty(room, np.int32), np.empty(room, np.int32)
    gaps, shapes = np.empty(room, np.uint8), np.empty(room, np.uint8)
    hashes = np.empty(room, np.uint64)
    count, initial = 0, False
    for text in range(len(edges) - 1):
        origin, stop = edges[text], edges[text + 1]
        at, last_end, gap, shape, newlines = origin, origin - 2, Gap.STOP.value, 0, 0
        while at < stop and count - bounds[text] < limit:
            kind = _kind(codes, kinds, at, stop)
            start, at = at, at + 1
            if kind < _SINGLE or kind == _MARK:
                newlines += kind == _NEWLINE  # a single one may be mere line wrapping
                if kind == _DOT and start == last_end and initial:  # "John F. Kennedy" goes on
                    kind = _BLANK
                if _ENDING <= kind <= _DOT or newlines > 1:
                    gap = Gap.STOP.value
                elif _BLANK <= kind <= _NEWLINE:
                    gap = max(gap, Gap.SPACE.value)
                else:
                    gap = max(gap, Gap.PAUSE.value)
                if kind == _BAR or (start > last_end and kind in (_DASH, _RULE)):
                    shape = AFTER_DASH
                continue

            continues, lower = _MARK if kind == _SINGLE else _DIGIT, kind == _LETTER
            while True:
                following = _kind(codes, kinds, at, stop)
                if following < continues:
                    letter_next = _LETTER <= _kind(codes, kinds, at + 1, stop) <= _UPPER
                    is_inner = following == _APOSTROPHE and letter_next and not elides
                    # "km²" is one word, but "water²" has a footnote.
                    is_power = following == _RAISED and not (lower and at - start > 2)
                    if kind == _SINGLE or not (is_inner or is_power):
                        break
                lower |= following == _LETTER
                at += 1
            if kind >= _LETTER and at == start + 1:  # C# and C++ are not C
                after = _kind(codes, kinds, at + 1, stop)
                if following == _SHARP and not _LETTER <= after <= _UPPER:
                    at += 1
                elif following == _PLUS and after == _PLUS:
                    at += 2
            if start == last_end + 1 and _DOT <= _kind(codes, kinds, last_end, stop) <= _APOSTROPHE:
                gap = Gap.JOINED.value

            shape |= (kind == _UPPER) * (CAPITAL if lower else CAPITAL | ALL_CAPITALS)
            shape |= (kind == _SINGLE) * UNSPACED | (_RAISED <= kind <= _DIGIT) * NUMERIC
            starts[count], ends[count] = start - origin, at - origin
            gaps[count], shapes[count], hashes[count] = gap, shape, hash_span(codes, start, at)
            count, initial = count + 1, kind == _UPPER and at == start + 1
            last_end, gap, shape, newlines = at, Gap.JOINED.value, 0, 0
        bounds[text + 1] = count
    return bounds, starts[:count], ends[:count], gaps[:count], shapes[:count], hashes[:count]
