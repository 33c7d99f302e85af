"""Find the files in an archive. No member is ever written under its own name."""

import bz2
import datetime
import gzip
import io
import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from searchui.ingest import limits
from searchui.ingest.failures import NEEDS_PASSWORD, reason_for
from searchui.ingest.formats import is_office_file
from searchui.ingest.records import ReadError, Skipped
from searchui.ingest.source import BLOCK, Metered, Source
from searchui.ingest.walking import LITTER, Census, Listing, OnDisk, spelling

_KEPT_IN_MEMORY = 16 * BLOCK  # bytes of a member; a larger one is worth a temporary file
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}


class ArchiveLimitError(ReadError):
    """Ends the reading of the whole outermost archive."""


@dataclass(frozen=True)
class Unpacked(Source):
    """A source with what its folder or archive says of it."""

    modified: datetime.date | None = None


class Unpacker:
    """Opens one file on disk, and the archives inside it, within one allowance."""

    def __init__(self, file: OnDisk, listing: Listing) -> None:
        self.bytes_read = 0
        # The folder's files, and the archive's as far as they are known.
        self.census: Census = replace(listing.census)
        self.file, self.listing = file, listing
        self._allowance = max(limits.EXPANSION_FLOOR_BYTES, limits.EXPANSION_RATIO * file.size)
        self._expanded = self._members = 0

    def sources(self) -> Iterator[Unpacked | Skipped]:
        """Yield each file that is no archive. It can be read until the next is asked for."""
        name, modified = self.file.name, _day(self.file.modified_ns / 1e9)
        source = Unpacked(name, name.rpartition("/")[2], self._open, modified=modified)
        try:
            yield from self._unpack(source, 0)
        except ArchiveLimitError as error:
            yield source.skip("", str(error))

    def _open(self) -> IO[bytes]:
        def count(size: int, position: int) -> None:
            self.bytes_read += size

        return io.BufferedReader(Metered(Path(self.file.location).open("rb"), count))

    def _unpack(self, source: Unpacked, depth: int) -> Iterator[Unpacked | Skipped]:
        try:
            members = self._members_of(source, depth)
            if members is None:
                yield source
            elif depth == limits.ARCHIVE_DEPTH:
                raise ReadError(f"It lies inside {depth} other archives, which is the limit.")
            else:
                for member in members:
                    if isinstance(member, Skipped):
                        if not self.listing.excludes(member.source):
                            yield member
                    elif not self.listing.excludes(member.name):
                        yield from self._unpack(member, depth + 1)
        except ArchiveLimitError:
            raise
        except Exception as error:
            yield source.skip("", reason_for(error))

    def _members_of(self, source: Unpacked, depth: int) -> Iterator[Unpacked | Skipped] | None:
        head = source.head
        for signature, decompress in _COMPRESSIONS.items():
            if re.match(signature, head):
                filename = re.sub(r"\.(gz|bz2|xz)$", "", source.filename, flags=re.IGNORECASE)
                opener = self._expanding(source, decompress)
                return iter([replace(source, filename=filename, open=opener)])
        if head[257:262] == b"ustar" and head[262:263] in b"\0 " and b"\0" in head[:257]:
            return self._tar(source)
        if head.startswith((b"PK\3\4", b"PK\5\6")) and not is_office_file(source):
            return self._zip(source, nested=depth > 0)
        return None

    def _zip(self, source: Unpacked, nested: bool) -> Iterator[Unpacked | Skipped]:
        # A zip is read from its end, and going back in a compressed stream starts it again.
        with source.open() as stream:
            if nested:
                with _copy(stream) as copy:
                    yield from self._zip(replace(source, open=copy), False)
                return
            with zipfile.ZipFile(stream) as archive:
                files = [info for info in archive.infolist() if not info.is_dir()]
                self._charge(sum(info.file_size for info in files), len(files))
                names = [_member_name(_zip_name(info)) for info in files]
                self.census.add(names)
                for info, name in zip(files, names, strict=True):
                    if name:
                        member = _member(source, name, partial(archive.open, info), _zip_day(info))
                        locked = info.flag_bits & 1
                        yield member.skip("", NEEDS_PASSWORD) if locked else member

    def _tar(self, source: Unpacked) -> Iterator[Unpacked | Skipped]:
        with source.open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            while info := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # it would keep them all
                self._charge(info.size if info.issparse() else 0, 1)
                name = _member_name(info.name)
                if name and info.isfile() and (content := archive.extractfile(info)):
                    self.census.add([name])
                    with _copy(content) as copy:
                        yield _member(source, name, copy, _day(info.mtime))
                elif name and not info.isdir():
                    yield Skipped(f"{source.name}/{name}", "", "It is a link or a device.")

    def _expanding(
        self, source: Unpacked, decompress: Callable[[IO[bytes]], Any]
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
    start = stream.read(_KEPT_IN_MEMORY)
    if len(start) < _KEPT_IN_MEMORY:
        yield partial(io.BytesIO, start)
        return
    with tempfile.TemporaryDirectory(prefix="termgrove-") as folder:
        path = Path(folder, "member")
        with path.open("wb") as file:
            file.write(start)
            shutil.copyfileobj(stream, file)
        yield lambda: path.open("rb")


def _member(
    archive: Source, name: str, opener: Callable[[], IO[bytes]], modified: datetime.date | None
) -> Unpacked:
    return Unpacked(f"{archive.name}/{name}", PurePosixPath(name).name, opener, modified=modified)


def _member_name(name: str) -> str:
    """Return a member's path without "..", or "" if it is litter."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
    return "" if any(map(LITTER.fullmatch, parts)) else spelling("/".join(parts))


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _day(seconds: float) -> datetime.date | None:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.datetime.fromtimestamp(seconds, datetime.UTC).date() if seconds else None
    return None


def _zip_day(info: zipfile.ZipInfo) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date(*info.date_time[:3])
    return None
