"""Cut texts into words, many texts at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np
import regex
from numba import njit


class Gap(IntEnum):
    """What stands between a word and the one before it."""

    JOINED = 0  # nothing, or one tight mark as in "W-2" and "ada@example.org"
    SPACE = 1
    PAUSE = 2  # punctuation inside a sentence
    STOP = 3  # the end of a sentence or a paragraph, or the start of the text


_OTHER, _BLANK, _NEWLINE, _ENDING, _DOT, _JOINER, _APOSTROPHE, _PLUS, _SHARP = range(9)
_SINGLE, _DIGIT, _LETTER, _MARK = range(9, 13)

# Later patterns win. Scripts written without spaces give a word per character, so a phrase
# search finds any stretch of them.
_PATTERNS = {
    _BLANK: r"[\s\u200b]",
    _NEWLINE: r"\n",
    _ENDING: r"[\p{Sentence_Terminal}…|]",
    _DOT: r"[.．]",
    _JOINER: r"[-‐‑–_/@&:－＿／＠＆]",
    _PLUS: r"[+＋]",
    _SHARP: r"[#＃♯]",
    _DIGIT: r"\p{N}",
    _LETTER: r"\p{L}",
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


@dataclass(frozen=True)
class Tokens:
    """The words of several texts: those of text i are rows `bounds[i]` to `bounds[i + 1]`.

    A form is a distinct word; spellings that differ only in ASCII case share one.
    """

    bounds: np.ndarray  # (texts + 1,)
    start: np.ndarray  # (words,) offset in the word's own text
    end: np.ndarray  # (words,)
    gap: np.ndarray  # (words,) a Gap
    form: np.ndarray  # (words,) a row of form_hashes
    form_hashes: np.ndarray  # (forms,)
    _form_spans: np.ndarray  # (forms, 2) first place in _joined
    _joined: str

    def forms(self, rows: np.ndarray | slice = slice(None)) -> list[str]:
        """Return the forms, each as it was first written."""
        joined = self._joined
        return [joined[start:end] for start, end in self._form_spans[rows].tolist()]


def scan(texts: Sequence[str], *, elides: bool = False, limit: int = 2**31 - 1) -> Tokens:
    """Find the first `limit` words of each text. With `elides`, "l'eau" is two words.

    >>> scan(["C++ isn't W-2."]).forms()
    ['C++', "isn't", 'W', '2']
    """
    joined, codes, edges = _encode(texts)
    bounds, start, end, gap, hashes = _split(codes, edges, _character_kinds(), elides, limit)
    form, first = number_distinct(hashes)
    origins = edges[np.searchsorted(bounds, first, side="right") - 1]
    spans = np.column_stack((origins + start[first], origins + end[first]))
    return Tokens(bounds, start, end, gap, form, hashes[first], spans, joined)


def hash_words(words: Sequence[str]) -> np.ndarray:
    """Return a 64-bit id for each word, the same in every process and on every machine."""
    _, codes, edges = _encode(words)
    return _hash_each(codes, edges)


def _encode(texts: Sequence[str]) -> tuple[str, np.ndarray, np.ndarray]:
    joined = "".join(texts)
    edges = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)), out=edges[1:])
    return joined, np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4"), edges


@njit(cache=True, nogil=True)
def _hash(codes: np.ndarray, start: int, end: int) -> np.uint64:
    """FNV-1a over code points, blind to ASCII case."""
    value = np.uint64(0xCBF29CE484222325)
    for at in range(start, end):
        code = codes[at] + 32 if 65 <= codes[at] <= 90 else codes[at] + 0
        value = (value ^ np.uint64(code)) * np.uint64(0x100000001B3)
    return value


@njit(cache=True, nogil=True)
def _hash_each(codes: np.ndarray, edges: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(edges) - 1, np.uint64)
    for row in range(len(hashes)):
        hashes[row] = _hash(codes, edges[row], edges[row + 1])
    return hashes


@njit(cache=True, nogil=True, inline="always")
def _kind(codes: np.ndarray, kinds: np.ndarray, at: int, stop: int) -> int:
    return kinds[min(codes[at], _LAST_CODE)] if at < stop else _BLANK


@njit(cache=True, nogil=True)
def _split(
    codes: np.ndarray, edges: np.ndarray, kinds: np.ndarray, elides: bool, limit: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    bounds = np.zeros(len(edges), np.int64)
    starts, ends = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    gaps, hashes = np.empty(len(codes), np.uint8), np.empty(len(codes), np.uint64)
    count = 0
    for text in range(len(edges) - 1):
        origin, stop = edges[text], edges[text + 1]
        at, last_end, gap, newlines = origin, origin - 2, Gap.STOP.value, 0
        while at < stop and count - bounds[text] < limit:
            kind = _kind(codes, kinds, at, stop)
            start, at = at, at + 1
            if kind < _SINGLE or kind == _MARK:
                newlines += kind == _NEWLINE  # a single one may be mere line wrapping
                if kind == _ENDING or kind == _DOT or newlines > 1:  # noqa: SIM109
                    gap = Gap.STOP.value
                else:
                    gap = max(
                        gap, Gap.SPACE.value if _BLANK <= kind <= _NEWLINE else Gap.PAUSE.value
                    )
                continue
            continues = _MARK if kind == _SINGLE else _DIGIT
            while True:
                following = _kind(codes, kinds, at, stop)
                if following < continues and (
                    following != _APOSTROPHE
                    or elides
                    or kind == _SINGLE
                    or _kind(codes, kinds, at + 1, stop) != _LETTER
                ):
                    break
                at += 1
            if kind == _LETTER and at == start + 1:  # C# and C++ are not C
                after = _kind(codes, kinds, at + 1, stop)
                if following == _SHARP and after != _LETTER:
                    at += 1
                elif following == _PLUS and after == _PLUS:
                    at += 2
            if start == last_end + 1 and _DOT <= _kind(codes, kinds, last_end, stop) <= _APOSTROPHE:
                gap = Gap.JOINED.value
            starts[count], ends[count] = start - origin, at - origin
            gaps[count], hashes[count] = gap, _hash(codes, start, at)
            count += 1
            last_end, gap, newlines = at, Gap.JOINED.value, 0
        bounds[text + 1] = count
    return bounds, starts[:count], ends[:count], gaps[:count], hashes[:count]


@njit(cache=True, nogil=True)
def number_distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number uint64 keys in order of appearance; also return where each number first stands."""
    bits = 4
    while 1 << bits < 2 * len(keys):
        bits += 1
    slots = np.zeros(1 << bits, np.int32)
    numbers, first = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    count = 0
    for at in range(len(keys)):
        slot = np.int64((keys[at] * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits))
        while slots[slot] and keys[first[slots[slot] - 1]] != keys[at]:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            first[count] = at
            count += 1
            slots[slot] = count
        numbers[at] = slots[slot] - 1
    return numbers, first[:count]
