"""Text that repeats for no reason of subject: boilerplate, and copies of one story."""

import numpy as np

from clustering.text import Gap
from clustering.text.analysis import IN_TITLE
from clustering.text.hashing import MIX, index_keys
from clustering.text.kernels import kernel
from clustering.text.tokens import AFTER_DASH
from clustering.text.word_classes import FUNCTION_WORDS

STOCK_SENTENCE_WORDS, STOCK_SENTENCE_HOLDERS = 4, 3
FOOTER_SHARE = 0.25
COPY_JACCARD = 0.6
_BINS, _BANDS = 64, 4
_EMPTY = np.uint32(2**32 - 1)


@kernel
def find_content(words: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Tell which words are neither function words nor boilerplate.

    Boilerplate is a site's name after a dash in the title, or a sentence that several results
    repeat. A result made mostly of such sentences is a copy and keeps them, unless it has a text
    of its own and they end much of the list.
    """
    starts, keys, first = _sentences(words, bounds)
    _, number, _ = index_keys(keys)
    holders, last_holder = np.zeros(len(keys), np.int64), np.zeros(len(keys), np.int64)
    results = len(bounds) - 1
    for result in range(results):
        for sentence in range(first[result], first[result + 1]):
            holders[number[sentence]] += last_holder[number[sentence]] <= result
            last_holder[number[sentence]] = result + 1

    content, stock = np.empty(len(words), np.uint8), np.empty(len(keys), np.uint8)
    for result in range(results):
        own, own_text = bounds[result + 1] - bounds[result], 0
        for sentence in range(first[result], first[result + 1]):
            size, held = starts[sentence + 1] - starts[sentence], holders[number[sentence]]
            stock[sentence] = size >= STOCK_SENTENCE_WORDS and held >= STOCK_SENTENCE_HOLDERS
            own -= size * stock[sentence]
            own_text += size * (
                not stock[sentence] and not words[starts[sentence]].marks & IN_TITLE
            )
        mostly_own = 2 * own >= bounds[result + 1] - bounds[result]
        for sentence in range(first[result], first[result + 1]):
            held = holders[number[sentence]]
            footer = held > FOOTER_SHARE * results and own_text >= STOCK_SENTENCE_WORDS
            site = held > 1 and _follows_title_dash(words[starts[sentence]].marks)
            dropped = site or (stock[sentence] > 0 and (mostly_own or footer))
            for at in range(starts[sentence], starts[sentence + 1]):
                content[at] = not dropped and words[at].kind not in FUNCTION_WORDS
    return content


@kernel
def _follows_title_dash(marks: int) -> bool:
    return marks & (AFTER_DASH | IN_TITLE) == AFTER_DASH | IN_TITLE


@kernel
def _sentences(words: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return each sentence's first word and hash, and each result's first sentence."""
    starts, keys = np.empty(len(words) + 1, np.int64), np.empty(len(words), np.uint64)
    first = np.zeros(len(bounds), np.int64)
    count = 0
    for result in range(len(bounds) - 1):
        for at in range(bounds[result], bounds[result + 1]):
            if words[at].gap == Gap.STOP or _follows_title_dash(words[at].marks):
                starts[count], keys[count] = at, 0
                count += 1
            keys[count - 1] = (keys[count - 1] ^ words[at].stem) * MIX
        first[result + 1] = count
    starts[count] = len(words)
    return starts, keys[:count], first


@kernel
def find_originals(
    words: np.ndarray, bounds: np.ndarray, content: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """Return for each result the first in `order` of which it is a near copy, or else itself.

    The Jaccard similarity of word pairs is estimated by one-permutation MinHash (Li, Owen and
    Zhang, 2012). Only results that agree on the least hash of some band are compared.
    """
    sketches = np.empty((len(order), _BINS), np.uint32)
    bands = np.empty(len(order) * _BANDS, np.uint64)
    sketches[:], bands[:] = _EMPTY, _EMPTY
    for row in range(len(order)):
        before = np.uint64(0)
        for at in range(bounds[order[row]], bounds[order[row] + 1]):
            if content[at]:
                pair = (before * MIX ^ words[at].stem) * MIX
                place, value = np.int64(pair >> np.uint64(58)), np.uint32(pair >> np.uint64(20))
                sketches[row, place] = min(sketches[row, place], value)
                slot = row * _BANDS + place % _BANDS
                bands[slot], before = min(bands[slot], np.uint64(value)), words[at].stem

    _, bucket, first = index_keys(bands)
    originals = np.empty(len(order), np.int64)
    for row in range(len(order)):
        originals[order[row]] = order[row]
        for band in range(row * _BANDS, (row + 1) * _BANDS):
            other = first[bucket[band]] // _BANDS
            if other == row or bands[band] == _EMPTY:
                continue
            same = filled = 0
            for column in range(_BINS):
                mine, theirs = sketches[row, column], sketches[other, column]
                same += (mine == theirs) & (mine != _EMPTY)
                filled += min(mine, theirs) != _EMPTY
            if same >= COPY_JACCARD * filled:
                originals[order[row]] = originals[order[other]]
                break
    return originals
