"""A list that may not fit in memory."""

import io
import pickle
import tempfile
from array import array
from collections.abc import Iterator
from typing import Generic, TypeVar

from django.conf import settings

T = TypeVar("T")

IN_MEMORY_BYTES = 32_000_000


class Spool(Generic[T]):
    """Its file has no name, so no other process can read it and a kill leaves nothing behind."""

    def __init__(self) -> None:
        # The system's temporary folder may itself be in memory.
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(settings.DATA_DIR))  # noqa: SIM115
        self._offsets = array("q", [0])

    def append(self, item: T) -> None:
        self._file.seek(0, io.SEEK_END)
        self._offsets.append(self._offsets[-1] + self._file.write(pickle.dumps(item)))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, at: int) -> T:
        self._file.seek(self._offsets[at])
        return pickle.loads(self._file.read(self._offsets[at + 1] - self._offsets[at]))

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))

    def close(self) -> None:
        self._file.close()
