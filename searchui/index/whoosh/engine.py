"""One collection's index in a folder of its own."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from whoosh.filedb.filestore import FileStorage

from searchui.errors import Unavailable
from searchui.index.engine import NoIndexError
from searchui.index.whoosh.codec import INDEX_NAME
from searchui.index.whoosh.commits import read_commit, remove_unused
from searchui.index.whoosh.reader import SnapshotReader
from searchui.index.whoosh.snapshot import Snapshot
from searchui.index.whoosh.writer import SegmentWriter

# Each open segment takes a file descriptor.
MAX_OPEN_INDEXES = 16

_snapshots: dict[Path, Snapshot] = {}  # the longest unused first
_snapshots_lock = threading.Lock()


class WhooshEngine:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def reader(self) -> SnapshotReader:
        with _explained("read"), _snapshots_lock:
            snapshot = _snapshots.pop(self.folder, None)
            if not snapshot or not snapshot.commit.is_current(self.folder):
                snapshot = Snapshot(read_commit(self.folder, snapshot.commit if snapshot else None))
            _snapshots[self.folder] = snapshot
            if len(_snapshots) > MAX_OPEN_INDEXES:
                del _snapshots[next(iter(_snapshots))]
        return SnapshotReader(snapshot)

    @contextmanager
    def writer(self) -> Iterator[SegmentWriter]:
        with self._locked():
            last = None
            with suppress(NoIndexError):
                last = read_commit(self.folder)
            writer = SegmentWriter(self.folder, last)
            remove_unused(self.folder, writer.committed)
            try:
                yield writer
            finally:
                remove_unused(self.folder, writer.committed)

    def purge(self) -> None:
        with self.writer() as writer:
            writer.purge()

    def drop(self) -> None:
        with self._locked():
            shutil.rmtree(self.folder, ignore_errors=True)
        with _snapshots_lock:
            _snapshots.pop(self.folder, None)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold Whoosh's write lock, which the system releases if the process dies."""
        with _explained("written"):
            self.folder.mkdir(parents=True, exist_ok=True)
            lock = FileStorage(str(self.folder)).lock(f"{INDEX_NAME}_WRITELOCK")
            lock.acquire(blocking=True)
            try:
                yield
            finally:
                lock.release()


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"The search index cannot be {action}: {error.strerror}.") from error
