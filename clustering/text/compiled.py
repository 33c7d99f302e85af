"""Keep on disk what is slow to make in each process: compiled kernels and tables of words.

All of it can be made again, so a folder that is read-only, full or damaged only costs time.
"""

import logging
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

logger = logging.getLogger("clustering")

Arrays = dict[str, np.ndarray]

# What the tables are made from.
_PACKAGES = ("HanTa", "Stemmer", "regex", "stop_words", "stopwordsiso", "wordfreq")


class KernelCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would import its whole compiler here, for 0.3 s. Running needs only its runtime.
        rtsys.initialize(target_context)
        try:
            loaded = self._load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            loaded = None
            with suppress(OSError):
                self.flush()
        if loaded is None:
            _announce("This takes up to half a minute, and the result is kept for later runs.")
        return loaded

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


class NoCache:
    """Stands in where Numba finds no folder that it can write to."""

    cache_path = None

    def load_overload(self, *_: object) -> None:
        _announce("To keep the result, set NUMBA_CACHE_DIR to a folder that can be written to.")

    def save_overload(self, *_: object) -> None:
        pass


def cache_for(function: Callable[..., Any]) -> Any:
    try:
        return KernelCache(function)
    except RuntimeError:
        return NoCache()


def kept(name: str, make: Callable[[], Arrays]) -> Arrays:
    """Return what `make` gave an earlier process, unless this package or its data have changed."""
    if (folder := cache_for(cache_for).cache_path) is None:
        return make()
    path = Path(folder, f"{name}.npz")
    with suppress(Exception), path.open("rb") as file, np.load(file) as stored:
        if stored["stamp"] == _stamp():
            return {key: stored[key] for key in stored if key != "stamp"}
    arrays = make()
    with suppress(OSError), tempfile.TemporaryDirectory(dir=folder) as drafts:
        np.savez(draft := Path(drafts, path.name), stamp=_stamp(), **arrays)  # type: ignore[arg-type]
        draft.replace(path)
    return arrays


def kept_numbers(name: str, make: Callable[[], dict[str, float]]) -> dict[str, float]:
    """Like `kept`, for a number for each word."""

    def as_arrays() -> Arrays:
        table = make()
        words = np.frombuffer("".join(f"{word}\0" for word in table).encode(), np.uint8)
        return {"words": words, "numbers": np.array([*table.values()])}

    arrays = kept(name, as_arrays)
    words = arrays["words"].tobytes().decode().split("\0")[:-1]
    return dict(zip(words, arrays["numbers"].tolist(), strict=True))


@cache
def _stamp() -> int:
    ours = [path for path in sorted(Path(__file__).parent.iterdir()) if path.is_file()]
    theirs = [Path(spec.origin) for spec in map(find_spec, _PACKAGES) if spec and spec.origin]
    states = [(path.stat().st_size, path.stat().st_mtime_ns) for path in ours + theirs]
    return zlib.crc32(repr(states).encode())


@cache
def _announce(outlook: str) -> None:
    logger.warning("Termgrove is compiling its inner loops for this machine. %s", outlook)
