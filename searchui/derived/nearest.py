"""Find the documents nearest to a vector, among all of a collection's.

They are read from a copy of the vectors in one file, which the machine's processes share. It only
proposes documents, so one that is a little behind will do while the next is written.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.conf import settings
from django.db import DatabaseError, connection
from filelock import FileLock

from clustering.text.kernels import kernel
from searchui.derived import vectors
from searchui.models import Collection

# A request waits for a copy of this many vectors, about a third of a second. A thread makes more.
AWAITED = 100_000
# A row of the file is a vector's signed bytes, and then this.
_TAIL = np.dtype([("key", "<i8"), ("length", "<f8")])


@dataclass(frozen=True)
class StoredVectors:
    """What a search asks of a collection's vectors."""

    collection: Collection

    def of_query(self, text: str) -> np.ndarray | None:
        is_embedded = vectors.embedder_of(self.collection) is not None
        return vectors.of_query(self.collection, text) if is_embedded else None

    def of_documents(self, keys: Sequence[int]) -> np.ndarray | None:
        return vectors.of_documents(self.collection, keys)

    def nearest(self, vector: np.ndarray, count: int) -> list[int]:
        # A full disk, or a cache that is wiped meanwhile, must not stop a search.
        with suppress(OSError):
            if (path := _copy_of(self.collection)) and path.stat().st_size:
                rows = np.memmap(path, np.int8, "r").reshape(-1, len(vector) + _TAIL.itemsize)
                return _nearest(np.asarray(rows), vector.astype(np.float32), count)
        return []


def _nearest(rows: np.ndarray, vector: np.ndarray, count: int) -> list[int]:
    tails = rows[:, len(vector) :].view(_TAIL)[:, 0]
    distances = -_products(rows, vector) / tails["length"]
    best = np.flatnonzero(
        distances <= np.partition(distances, last := min(count, len(rows)) - 1)[last]
    )
    return tails["key"][best[distances[best].argsort(kind="stable")[:count]]].tolist()


@kernel
def _products(rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
    products = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        total = np.float32(0)
        for at in range(len(vector)):
            total += np.float32(rows[row, at]) * vector[at]
        products[row] = total
    return products


def _copy_of(collection: Collection) -> Path | None:
    if not (embedder := vectors.embedder_of(collection)):
        return None
    folder = settings.DATA_DIR / "cache" / collection.uid.hex
    source = f"{embedder.pk}-{embedder.fingerprint[:16]}"
    path = folder / f"{source}-{embedder.version}.vectors"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        if collection.size <= AWAITED:
            _write(collection, path, timeout=-1)
        else:
            threading.Thread(target=_write_apart, args=(collection, path), daemon=True).start()
            return next(folder.glob(f"{source}-*.vectors"), None)
    return path


def _write_apart(collection: Collection, path: Path) -> None:
    with suppress(OSError, DatabaseError):  # another is at it, or the next search tries again
        _write(collection, path, timeout=0)
    connection.close()


def _write(collection: Collection, path: Path, timeout: int) -> None:
    draft = path.with_name("vectors.draft")
    with FileLock(path.with_name("vectors.lock"), timeout):
        if path.exists():
            return
        with draft.open("wb") as file:
            for keys, found in vectors.in_batches(collection):
                tails = np.empty(len(keys), _TAIL)
                tails["key"] = keys
                tails["length"] = np.linalg.norm(found.astype(np.float32), axis=1).clip(1)
                file.write(np.hstack([found, tails.view(np.int8).reshape(len(keys), -1)]).data)
        draft.replace(path)
        for earlier in set(path.parent.glob("*.vectors")) - {path}:
            earlier.unlink(missing_ok=True)
