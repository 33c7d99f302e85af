"""Read and write Whoosh's table of contents, which names the segments of one commit."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from whoosh import fields
from whoosh.analysis import SpaceSeparatedTokenizer
from whoosh.filedb.filestore import FileStorage
from whoosh.index import TOC, clean_files

from searchui.index.engine import NoIndexError, Stamp
from searchui.index.fields import Field
from searchui.index.whoosh.codec import INDEX_NAME, ArraySegment
from searchui.index.whoosh.segment import SegmentFile, checksum


class FileState(NamedTuple):
    path: Path
    size: int
    modified: int


class StampedSchema(fields.Schema):
    """Carries the stamp, so that it is committed in the same step as the segments."""

    def __init__(self, stamp: Stamp) -> None:
        text = fields.TEXT(analyzer=SpaceSeparatedTokenizer())
        kinds = {field.value: text if field.has_positions else fields.ID() for field in Field}
        super().__init__(key=fields.STORED(), **kinds)
        self.stamp = stamp


class _DurableStorage(FileStorage):
    """Whoosh never calls fsync, so a power cut could leave it an empty table of contents."""

    def rename_file(self, oldname: str, newname: str, safe: bool = False) -> None:
        flush_to_disk(Path(self.folder, oldname))
        super().rename_file(oldname, newname, safe)
        if os.name == "posix":
            flush_to_disk(Path(self.folder))


@dataclass(frozen=True)
class Commit:
    generation: int
    stamp: Stamp
    segments: list[ArraySegment]
    files: dict[FileState, SegmentFile]  # in the order of `segments`
    contents: FileState

    def is_current(self, folder: Path) -> bool:
        """Whether no commit has followed, and nothing has touched the files."""
        try:
            untouched = all(file_state(s.path) == s for s in (self.contents, *self.files))
        except OSError:
            return False
        return untouched and latest_generation(folder) == self.generation


def read_commit(folder: Path, earlier: Commit | None = None) -> Commit:
    """Open the last commit, taking over the files that an earlier one has open."""
    while True:
        generation = latest_generation(folder)
        try:
            return _read(folder, generation, earlier.files if earlier else {})
        except Exception as error:  # unpickling a damaged file can raise anything
            if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
                raise  # a want of memory or of permission is no damage
            # A writer deletes the files of a commit once it has made the next.
            if latest_generation(folder) == generation:
                raise NoIndexError(f"{folder}: {error}") from error


def _read(folder: Path, generation: int, opened: dict[FileState, SegmentFile]) -> Commit:
    contents = file_state(folder / TOC._filename(INDEX_NAME, generation))
    toc = TOC.read(FileStorage(str(folder)), INDEX_NAME, generation)
    files = {}
    for segment in toc.segments:
        state = path, size, modified = file_state(segment.path(folder))
        # Reading every byte is slow, so it is left for files that were touched or copied.
        suspect = state not in opened and (size, modified) != (segment.bytes, segment.modified)
        if suspect and checksum(path) != segment.checksum:
            raise ValueError(f"{path.name} is damaged")
        files[state] = opened.get(state) or SegmentFile(path)
    return Commit(generation, toc.schema.stamp, toc.segments, files, contents)


def write_commit(folder: Path, stamp: Stamp, segments: list[ArraySegment]) -> None:
    toc = TOC(StampedSchema(stamp), segments, latest_generation(folder) + 1)
    toc.write(_DurableStorage(str(folder)), INDEX_NAME)


def remove_unused(folder: Path, segments: list[ArraySegment]) -> None:
    """Delete earlier commits, and whatever a writer that was killed left behind."""
    clean_files(FileStorage(str(folder)), INDEX_NAME, latest_generation(folder), segments)
    for unfinished in folder.glob("*.toc.*"):
        unfinished.unlink()


def latest_generation(folder: Path) -> int:
    # Whoosh's own listing takes any error for an empty folder.
    names = os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208 - each search asks
    return TOC._latest_generation(names, INDEX_NAME)


def file_state(path: Path) -> FileState:
    status = path.stat()
    return FileState(path, status.st_size, status.st_mtime_ns)


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
