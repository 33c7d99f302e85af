"""Text that results repeat whatever their subject: the names of sites, and footers."""

import numpy as np

from clustering.prepare.holders import count_holders
from clustering.text import Gap
from clustering.text.analysis import IN_TITLE
from clustering.text.hashing import MIX, index_keys
from clustering.text.kernels import kernel
from clustering.text.tokens import AFTER_DASH
from clustering.text.word_classes import FUNCTION_WORDS

# A stock sentence has so many words, and so many results repeat it. Less happens by chance.
STOCK_WORDS, STOCK_HOLDERS = 4, 3
FOOTER_SHARE = 0.25  # of the results: an ending that so many have is no subject
OWN_WORDS = 10  # before an ending; titles may well end alike

# The roles of words.
FUNCTION_WORD, CONTENT, BOILERPLATE = range(3)


@kernel
def find_roles(words: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Return the role of each word.

    Boilerplate is a repeated name after a dash, in the title or at the very end, or else a stock
    sentence: one that several results have. A result made mostly of those is a copy and keeps them.
    But the more results have a sentence, the less text of their own shows it to be a footer.
    """
    starts, keys, first = sentences(words, bounds)
    _, number, _ = index_keys(keys)
    holders, results = count_holders(first, number, len(keys)), len(bounds) - 1

    roles, stock = np.empty(len(words), np.uint8), np.empty(len(keys), np.uint8)
    for result in range(results):
        size, own, own_text = bounds[result + 1] - bounds[result], 0, 0
        for sentence in range(first[result], first[result + 1]):
            length, held = starts[sentence + 1] - starts[sentence], holders[number[sentence]]
            stock[sentence] = length >= STOCK_WORDS and held >= STOCK_HOLDERS
            if not stock[sentence]:
                own += length
                own_text += length * (not words[starts[sentence]].marks & IN_TITLE)
        for sentence in range(first[result], first[result + 1]):
            held, marks = holders[number[sentence]], words[starts[sentence]].marks
            ends = sentence == first[result + 1] - 1 and held >= STOCK_HOLDERS
            dropped = marks & AFTER_DASH > 0 and (held > 1 if marks & IN_TITLE else ends)
            if stock[sentence]:
                enough = max(size / 2 * (1 - held / results / FOOTER_SHARE), STOCK_WORDS)
                is_footer = own_text >= enough or (own > 0 and 2 * held > results)
                dropped = is_footer or 2 * own >= size or (dropped and marks & IN_TITLE > 0)
            role = BOILERPLATE if dropped else CONTENT
            for at in range(starts[sentence], starts[sentence + 1]):
                roles[at] = FUNCTION_WORD if words[at].kind in FUNCTION_WORDS else role
    _mark_endings(words, bounds, roles)
    return roles


@kernel
def _mark_endings(words: np.ndarray, bounds: np.ndarray, roles: np.ndarray) -> None:
    """Mark a run of words that ends much of the list, however its sentences fall."""
    results = len(bounds) - 1
    least = max(FOOTER_SHARE * results, STOCK_HOLDERS + 2)
    start, alive, keys = bounds[1:].copy(), np.arange(results), np.zeros(results, np.uint64)
    while len(alive):
        for place, result in enumerate(alive):
            is_left = start[result] > bounds[result]
            word = words[start[result] - 1].stem if is_left else np.uint64(result)
            keys[place] = (keys[place] ^ word) * MIX
        _, number, _ = index_keys(keys[: len(alive)])
        holders, count = np.bincount(number), 0
        for place, result in enumerate(alive):
            if holders[number[place]] >= least:
                start[result] -= 1
                alive[count], keys[count], count = result, keys[place], count + 1
        alive = alive[:count]
    for row, first in enumerate(start):
        is_footer = first - bounds[row] >= OWN_WORDS and bounds[row + 1] - first >= STOCK_WORDS
        if is_footer and not words[first - STOCK_WORDS].marks & IN_TITLE:
            for at in range(first, bounds[row + 1]):
                roles[at] = BOILERPLATE if roles[at] else FUNCTION_WORD


@kernel
def sentences(words: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return each sentence's first word and hash, and each result's first sentence."""
    starts, keys = np.empty(len(words) + 1, np.int64), np.empty(len(words), np.uint64)
    first = np.zeros(len(bounds), np.int64)
    count = 0
    for result in range(len(bounds) - 1):
        for at in range(bounds[result], bounds[result + 1]):
            if words[at].gap == Gap.STOP or words[at].marks & AFTER_DASH:
                starts[count], keys[count] = at, 0
                count += 1
            keys[count - 1] = (keys[count - 1] ^ words[at].stem) * MIX
        first[result + 1] = count
    starts[count] = len(words)
    return starts, keys[:count], first
