"""A segment's arrays, kept in one of Whoosh's compound files and mapped into memory."""

import mmap
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from whoosh.filedb.compound import CompoundStorage
from whoosh.filedb.structfile import StructFile

from searchui.index.fields import Field
from searchui.index.kept import KeptPassages, no_passages
from searchui.index.whoosh.postings import Postings

_ALIGNMENT = 8


class SegmentFile:
    """Never changes, so threads share it. It stays readable after a merge has deleted the file."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            parts = CompoundStorage(StructFile(file), use_mmap=False)._dir
        arrays = {
            name: np.frombuffer(self._bytes, part["dtype"], part["count"], part["offset"])
            for name, part in parts.items()
        }
        self.keys, self.days = arrays["keys"], arrays["days"]
        self.fields = {
            field: Postings(*(arrays[f"{field}.{name}"] for name in Postings._fields))
            for field in Field
        }
        kept = [arrays[part] for part in arrays if part.startswith("passages.")]
        is_whole = len(kept) == len(KeptPassages._fields)
        self.passages = KeptPassages(*kept) if is_whole else no_passages(len(self.keys))


def write_segment(
    path: Path,
    keys: np.ndarray,
    days: np.ndarray,
    passages: KeptPassages,
    fields: Iterable[tuple[Field, Postings]],
) -> None:
    """Write the fields as they come, so that only one need be in memory."""
    directory = {}
    with path.open("wb") as file:

        def write(name: str, array: np.ndarray) -> None:
            file.write(bytes(-file.tell() % _ALIGNMENT))
            where = {"offset": file.tell(), "length": array.nbytes}
            directory[name] = {**where, "dtype": array.dtype.str, "count": len(array)}
            file.write(array.data)

        compound = StructFile(file)
        compound.write_long(0)  # room for the directory's place and length
        compound.write_int(0)
        write("keys", keys)
        write("days", days)
        for name, array in passages._asdict().items():
            write(f"passages.{name}", array)
        for field, postings in fields:
            for name, array in postings._asdict().items():
                write(f"{field}.{name}", array)
        CompoundStorage.write_dir(compound, 0, directory)


def checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            value = zlib.crc32(block, value)
    return value
