"""How inner loops are compiled and run."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit

_SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))
_VERSION = f"{zlib.crc32(b''.join(path.read_bytes() for path in _SOURCES)):08x}"


@cache
def keep_freed_memory() -> None:
    """Spare each call the page faults of taking its scratch arrays from the system again.

    glibc keeps up to twice the largest block that was freed, if that is under 32 MB: mallopt(3).
    """
    np.empty(31 << 20, np.uint8)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on first use, and keep the result on disk."""
    # Numba notices changes only in a kernel's own file, not in the kernels and constants that it
    # takes from others. It names its cache after the function, so the name carries them all.
    function.__qualname__ += f"_{_VERSION}"
    # NumPy's error model never raises, which lets the compiler drop most reference counting.
    return njit(cache=True, nogil=True, error_model="numpy", fastmath=True)(function)


@kernel
def add_row(target: np.ndarray, row: np.ndarray, times: float) -> None:
    """Add a multiple of `row` to `target`."""
    factor = np.float32(times)
    for at in range(len(target)):
        target[at] += factor * row[at]
