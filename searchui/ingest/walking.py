"""Find the files in a folder or archive. No member is ever written under its own name."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import tarfile
import tempfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from searchui.ingest import limits
from searchui.ingest.failures import NEEDS_PASSWORD, reason_for
from searchui.ingest.formats import is_office_file
from searchui.ingest.records import ReadError, Skipped
from searchui.ingest.source import BLOCK, Metered, Source
from searchui.ingest.values import clean

# What operating systems, editors and version control leave beside a user's files.
_LITTER = re.compile(
    r"\.(?!\.?$).*|__MACOSX|~\$.*|Thumbs\.db|desktop\.ini|Icon\r|\$RECYCLE\.BIN|.*:Zone\.Identifier",
    re.IGNORECASE,
)
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}


class ArchiveLimitError(ReadError):
    """Ends the reading of the whole outermost archive."""


def files_in(path: Path, name: str | None = None) -> Iterator[tuple[Path, str] | Skipped]:
    """Yield the file, or each file under the folder in order, with the name of its source."""
    path = Path(os.path.realpath(path))
    return _files_in(path, name or str(path), frozenset())


def _files_in(
    path: Path, name: str, above: frozenset[Path]
) -> Iterator[tuple[Path, str] | Skipped]:
    name = _spelling(name)
    try:
        if path.is_file():
            yield path, name
        elif not path.is_dir():
            reason = "It is not a regular file." if path.exists() else "There is no such file."
            yield Skipped(name, "", reason)
        elif (real := path.resolve()) not in above:  # a link may lead back up
            for child in sorted(path.iterdir()):
                if not _LITTER.fullmatch(child.name):
                    yield from _files_in(child, f"{name}/{child.name}", above | {real})
    except OSError as error:
        yield Skipped(name, "", reason_for(error))


def size_of(path: Path | str) -> int:
    """Return the bytes in a file, or in the files of a folder that would be read."""
    found = files_in(Path(path))
    return sum(file[0].stat().st_size for file in found if not isinstance(file, Skipped))


class Unpacker:
    """Opens one file on disk, and the archives inside it, within one allowance."""

    def __init__(self, path: Path, name: str) -> None:
        self.size = path.stat().st_size
        self.bytes_read = 0
        self._path, self._name = path, name
        self._allowance = max(limits.EXPANSION_FLOOR_BYTES, limits.EXPANSION_RATIO * self.size)
        self._expanded = self._members = 0

    def sources(self) -> Iterator[Source | Skipped]:
        """Yield each file that is no archive. It can be read until the next is asked for."""
        source = Source(self._name, PurePosixPath(self._name).name, self._open)
        try:
            yield from self._unpack(source, 0)
        except ArchiveLimitError as error:
            yield source.skip("", str(error))

    def _open(self) -> IO[bytes]:
        def count(size: int, position: int) -> None:
            self.bytes_read += size

        return io.BufferedReader(Metered(self._path.open("rb"), count))

    def _unpack(self, source: Source, depth: int) -> Iterator[Source | Skipped]:
        try:
            members = self._members_of(source, depth)
            if members is None:
                yield source
            elif depth == limits.ARCHIVE_DEPTH:
                raise ReadError(f"It lies inside {depth} other archives, which is the limit.")
            else:
                for member in members:
                    if isinstance(member, Skipped):
                        yield member
                    else:
                        yield from self._unpack(member, depth + 1)
        except ArchiveLimitError:
            raise
        except Exception as error:
            yield source.skip("", reason_for(error))

    def _members_of(self, source: Source, depth: int) -> Iterator[Source | Skipped] | None:
        head = source.head
        for signature, decompress in _COMPRESSIONS.items():
            if re.match(signature, head):
                filename = re.sub(r"\.(gz|bz2|xz)$", "", source.filename, flags=re.IGNORECASE)
                opener = self._expanding(source, decompress)
                return iter([Source(source.name, filename, opener)])
        if head[257:262] == b"ustar" and head[262:263] in b"\0 " and b"\0" in head[:257]:
            return self._tar(source)
        if head.startswith((b"PK\3\4", b"PK\5\6")) and not is_office_file(source):
            return self._zip(source, nested=depth > 0)
        return None

    def _zip(self, source: Source, nested: bool) -> Iterator[Source | Skipped]:
        # A zip is read from its end, and going back in a compressed stream starts it again.
        with source.open() as stream:
            if nested:
                with _copy(stream) as copy:
                    yield from self._zip(Source(source.name, source.filename, copy), False)
                return
            with zipfile.ZipFile(stream) as archive:
                files = [info for info in archive.infolist() if not info.is_dir()]
                self._charge(sum(info.file_size for info in files), len(files))
                for info in files:
                    if name := _member_name(_zip_name(info)):
                        member = _member(source, name, partial(archive.open, info))
                        locked = info.flag_bits & 1
                        yield member.skip("", NEEDS_PASSWORD) if locked else member

    def _tar(self, source: Source) -> Iterator[Source | Skipped]:
        with source.open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            while info := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # it would keep them all
                self._charge(info.size if info.issparse() else 0, 1)
                name = _member_name(info.name)
                if name and info.isfile() and (content := archive.extractfile(info)):
                    with _copy(content) as copy:
                        yield _member(source, name, copy)
                elif name and not info.isdir():
                    yield Skipped(f"{source.name}/{name}", "", "It is a link or a device.")

    def _expanding(
        self, source: Source, decompress: Callable[[IO[bytes]], Any]
    ) -> Callable[[], IO[bytes]]:
        """Charge for a stream of unknown size as it is read, and only once if it is reread."""
        furthest = 0

        def count(size: int, position: int) -> None:
            nonlocal furthest
            further = max(position - furthest, 0)
            furthest += further
            self._charge(further, 0)

        def opener() -> IO[bytes]:
            compressed = source.open()
            return io.BufferedReader(Metered(decompress(compressed), count, compressed))

        return opener

    def _charge(self, size: int, members: int) -> None:
        self._expanded += size
        self._members += members
        if self._expanded > self._allowance:
            raise ArchiveLimitError(
                f"It expands to more than {limits.EXPANSION_RATIO} times its size. "
                "Unpack it yourself to load it."
            )
        if self._members > limits.ARCHIVE_FILES:
            raise ArchiveLimitError(f"It holds more than {limits.ARCHIVE_FILES:,} files.")


@contextmanager
def _copy(stream: IO[bytes]) -> Iterator[Callable[[], IO[bytes]]]:
    """Keep a stream's bytes so that they can be opened again: in memory if few, else on disk."""
    start = stream.read(16 * BLOCK)
    if len(start) < 16 * BLOCK:
        yield partial(io.BytesIO, start)
        return
    with tempfile.TemporaryDirectory(prefix="termgrove-") as folder:
        path = Path(folder, "member")
        with path.open("wb") as file:
            file.write(start)
            shutil.copyfileobj(stream, file)
        yield lambda: path.open("rb")


def _member(archive: Source, name: str, opener: Callable[[], IO[bytes]]) -> Source:
    return Source(f"{archive.name}/{name}", PurePosixPath(name).name, opener)


def _member_name(name: str) -> str:
    """Return a member's path without "..", or "" if it is litter."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
    return "" if any(map(_LITTER.fullmatch, parts)) else _spelling("/".join(parts))


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _spelling(name: str) -> str:
    """Compose macOS's split accents, and keep apart names that are not UTF-8."""
    if name.isascii():
        return name.replace("\0", "")
    return unicodedata.normalize("NFC", clean(name.encode(errors="backslashreplace").decode()))
