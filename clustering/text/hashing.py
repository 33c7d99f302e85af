"""64-bit ids for words, and hash tables over such ids."""

import numpy as np

from clustering.text.kernels import kernel

MIX = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio spreads any keys evenly


@kernel
def hash_span(codes: np.ndarray, start: int, end: int) -> np.uint64:
    """FNV-1a over code points, blind to ASCII case."""
    value = np.uint64(0xCBF29CE484222325)
    for at in range(start, end):
        code = codes[np.uint64(at)]
        value = (value ^ np.uint64(code + 32 * (65 <= code <= 90))) * np.uint64(0x100000001B3)
    return value


@kernel
def hash_each(codes: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Hash the code points between each two edges."""
    hashes = np.empty(len(edges) - 1, np.uint64)
    for row in range(len(hashes)):
        hashes[row] = hash_span(codes, edges[row], edges[row + 1])
    return hashes


@kernel
def find_slot(slots: np.ndarray, keys: np.ndarray, key: np.uint64) -> np.uint64:
    """Return the slot that holds 1 + the key's row in `keys`, or else the free slot for it."""
    mask = np.uint64(len(slots) - 1)
    slot = (key * MIX) >> np.uint64(32) & mask
    while slots[slot] and keys[np.uint64(slots[slot] - 1)] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def index_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a table for `find_slot`, and then what `number_distinct` does."""
    size = 16
    while size < 2 * len(keys):
        size *= 2
    slots = np.zeros(size, np.int32)
    numbers, first = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    count = 0
    for at in range(len(keys)):
        slot = find_slot(slots, keys, keys[at])
        if slots[slot]:
            numbers[at] = numbers[slots[slot] - 1]
        else:
            slots[slot], numbers[at], first[count] = at + 1, count, at
            count += 1
    return slots, numbers, first[:count]


def number_distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number uint64 keys in order of appearance; also return where each number first stands."""
    return index_keys(np.require(keys, np.uint64, ["C", "W"]))[1:]


class KeyTable:
    """Finds the rows of distinct 64-bit keys."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = np.array(keys, np.uint64)
        self.slots = index_keys(self.keys)[0]

    def rows(self, wanted: np.ndarray) -> np.ndarray:
        """Return the row of each wanted key, or -1."""
        return _find_keys(self.slots, self.keys, np.ascontiguousarray(wanted))


@kernel
def _find_keys(slots: np.ndarray, keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    rows = np.empty(len(wanted), np.int32)
    for at in range(len(wanted)):
        rows[at] = slots[find_slot(slots, keys, wanted[at])] - 1
    return rows
