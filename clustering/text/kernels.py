"""How inner loops are compiled and run."""

import zlib
from collections.abc import Callable, Iterator
from enum import EnumType
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit
from numba.extending import is_jitted

from clustering.text.compiled import cache_for

_CONSTANTS = (int, float, np.generic, np.dtype)


def kernel(function: Callable[..., Any], *, fastmath: bool = True) -> Any:
    """Compile a function on first use, and keep the result on disk."""
    # Numba notices changes only in a kernel's own file, not in the kernels and constants that it
    # takes from others. It names its cache after the function, so the name carries those.
    imported = repr([*_compiled_in(function)])
    function.__qualname__ += f"_{zlib.crc32(imported.encode()):08x}"
    # NumPy's error model never raises, which lets the compiler drop most reference counting.
    compiled: Any = njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    compiled._cache = cache_for(function)  # what `cache=True` sets, but it never fails
    return compiled


def exact_kernel(function: Callable[..., Any]) -> Any:
    """Compile without fastmath, which reorders sums and assumes that there are no infinities."""
    return kernel(function, fastmath=False)


def _compiled_in(function: Callable[..., Any]) -> Iterator[object]:
    """Yield the state of the constants, and of other files' kernels, that a kernel can see."""
    for name, value in function.__globals__.items():
        if _is_constant(value) and not name.startswith("__"):
            yield value
        elif isinstance(value, EnumType):
            yield dict(value.__members__)
        elif is_jitted(value) and value.__module__ != function.__module__:
            yield value.py_func.__qualname__, Path(value.__code__.co_filename).stat().st_mtime


def _is_constant(value: object) -> bool:
    """A tuple of anything else may have an address in its repr, which differs in each process."""
    is_tuple = isinstance(value, tuple) and all(map(_is_constant, value))
    return is_tuple or isinstance(value, _CONSTANTS)


@kernel
def add_row(target: np.ndarray, row: np.ndarray, times: float) -> None:
    """Add a multiple of `row` to `target`."""
    factor = np.float32(times)
    for at in range(len(target)):
        target[at] += factor * row[at]
