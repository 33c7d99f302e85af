"""Store named arrays as bytes, with no pickle."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np


def dump_arrays(arrays: Mapping[str, Any]) -> bytes:
    """Return an .npz file."""
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def load_arrays(data: bytes) -> dict[str, np.ndarray]:
    """Read an .npz file. Its checksums make damage an error."""
    with np.load(io.BytesIO(data), allow_pickle=False) as file:
        return dict(file)


def pack_texts(texts: Sequence[str]) -> np.ndarray:
    """Return texts of one line each as an array of bytes."""
    return np.frombuffer("\n".join(texts).encode("utf-8", "replace"), np.uint8)


def unpack_texts(packed: np.ndarray) -> list[str]:
    """Undo `pack_texts`."""
    return packed.tobytes().decode().split("\n") if len(packed) else []
