"""Document frequency."""

import numpy as np

from clustering.text.kernels import kernel


@kernel
def count_holders(bounds: np.ndarray, items: np.ndarray, distinct: int) -> np.ndarray:
    """Return how many rows hold each item. Row i has `items[bounds[i]:bounds[i + 1]]`, but -1."""
    holders, last_holder = np.zeros(distinct, np.int32), np.zeros(distinct, np.int32)
    for row in range(len(bounds) - 1):
        for item in items[bounds[row] : bounds[row + 1]]:
            if item >= 0:
                holders[item] += last_holder[item] <= row
                last_holder[item] = row + 1
    return holders
