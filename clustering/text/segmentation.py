"""Find the words of Chinese, Japanese and Korean, which no spaces set apart."""

from collections.abc import Sequence
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from clustering.text.hashing import find_slot, hash_span
from clustering.text.kernels import kernel
from clustering.text.lexicon import RARITY_STEPS, Lexicon
from clustering.text.tokens import UNSPACED, Gap, Spans, Tokens, scan

SEGMENTED = ("ja", "ko", "zh")
_LONGEST = 10  # characters
# A word costs -log10 of its frequency, which is its rarity + 2.
_WORD_COST, _UNKNOWN_COST = 2 * RARITY_STEPS, 7 * RARITY_STEPS
_RARE_CHARACTER = 1.5 * RARITY_STEPS


class WordList(NamedTuple):
    """A language's known words: the arrays of a KeyTable, and the rarity of each key."""

    slots: np.ndarray
    keys: np.ndarray
    rarities: np.ndarray


def scan_words(texts: Sequence[str], lexicon: Lexicon, limit: int) -> Tokens:
    """Like `Language.scan`, but with characters joined into words."""
    if lexicon.language.code == "zh":  # the word list is in simplified characters
        texts = [text.translate(_simplified()) for text in texts]
    rarities = np.ascontiguousarray(lexicon.meanings["rarity"])
    dictionary = WordList(lexicon.forms.slots, lexicon.forms.keys, rarities)
    return scan(texts, limit=limit, join=partial(join_characters, dictionary))


@cache
def _simplified() -> dict[int, str]:
    # wordfreq.chinese, which offers this table, cannot be imported without jieba.
    import gzip

    import msgpack

    packed = (files("wordfreq") / "data" / "_chinese_mapping.msgpack.gz").read_bytes()
    return msgpack.unpackb(gzip.decompress(packed), strict_map_key=False)


@kernel
def join_characters(
    dictionary: WordList, codes: np.ndarray, edges: np.ndarray, spans: Spans, hashes: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Rewrite the tokens in place with their most probable split into known words (Viterbi).

    Uncommon characters that are left side by side make one word, as does a run of katakana:
    most often it is a name.
    """
    slots, keys, rarities = dictionary
    bounds, starts, ends, gaps, shapes = spans
    # The cheapest split of the tokens from each one on, and the size of its first word.
    cost, size = np.zeros(len(starts) + 1, np.int64), np.zeros(len(starts), np.int64)
    stray = np.zeros(len(starts), np.uint8)
    count, first = 0, 0
    for text in range(len(edges) - 1):
        origin, stop = edges[text], bounds[text + 1]
        for at in range(stop - 1, first - 1, -1):
            cost[at], size[at], stray[at] = cost[at + 1] + _UNKNOWN_COST, 1, 1
            for last in range(at, min(at + _LONGEST, stop)):
                if not shapes[last] & UNSPACED or (last > at and starts[last] != ends[last - 1]):
                    break
                key = hash_span(codes, origin + starts[at], origin + ends[last])
                row = slots[find_slot(slots, keys, key)] - 1
                if row >= 0 and cost[last + 1] + _WORD_COST + rarities[row] < cost[at]:
                    cost[at], size[at] = cost[last + 1] + _WORD_COST + rarities[row], last + 1 - at
                    stray[at] = last == at and rarities[row] > _RARE_CHARACTER

        at, after_unspaced, after_stray = first, False, False
        while at < stop:
            unspaced = shapes[at] & UNSPACED > 0
            katakana = 0x30A1 <= codes[origin + starts[at]] <= 0x30FC
            is_stray, end = unspaced and (katakana or stray[at] > 0), ends[at + size[at] - 1]
            if not (is_stray and after_stray and starts[at] == ends[count - 1]):
                starts[count], shapes[count] = starts[at], shapes[at]
                gaps[count] = max(gaps[at], Gap.SPACE.value * (unspaced or after_unspaced))
                count += 1
            ends[count - 1] = end
            hashes[count - 1] = hash_span(codes, origin + starts[count - 1], origin + end)
            at, after_unspaced, after_stray = at + size[at], unspaced, is_stray
        first, bounds[text + 1] = stop, count
    return bounds, starts[:count], ends[:count], gaps[:count], shapes[:count], hashes[:count]
