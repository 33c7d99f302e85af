"""Results that tell one story: near copies, and looser ones with other headlines or lengths."""

import numpy as np

from clustering.prepare.boilerplate import CONTENT
from clustering.text.hashing import MIX, index_keys
from clustering.text.kernels import kernel

COPY_JACCARD = 0.6  # of word pairs: another headline or byline leaves this much
STORY_EDGES = 14  # as many as a run of five words has
STORY_SHARE = 0.3  # of a row's edges: texts on one subject share far fewer
_SAMPLE = 8
_BINS, _BANDS = 64, 4
_EMPTY = np.uint32(2**32 - 1)


@kernel
def find_originals(
    words: np.ndarray, bounds: np.ndarray, roles: np.ndarray, order: np.ndarray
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
            if roles[at] == CONTENT:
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


@kernel
def is_one_story(
    rows: np.ndarray, bounds: np.ndarray, edge: np.ndarray, size: np.ndarray, holders: np.ndarray
) -> bool:
    """Tell whether most of a group's rows are largely made of edges that most of them hold.

    `holders` has a zero for each edge, before and after.
    """
    sample = rows[:: (len(rows) + _SAMPLE - 1) // _SAMPLE]
    for row in sample:
        for entry in range(bounds[row], bounds[row + 1]):
            holders[edge[entry]] += 1
    copies = 0
    for row in sample:
        common = 0
        for entry in range(bounds[row], bounds[row + 1]):
            common += 2 * holders[edge[entry]] > len(sample)
        copies += common >= max(STORY_EDGES, STORY_SHARE * size[row])
    for row in sample:
        for entry in range(bounds[row], bounds[row + 1]):
            holders[edge[entry]] = 0
    return 2 * copies > len(sample)
