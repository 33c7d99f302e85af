"""List the files in a folder, without opening any."""

import hashlib
import os
import re
import stat
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from searchui.ingest.failures import reason_for
from searchui.ingest.formats import format_by_name
from searchui.ingest.records import ReadError, Skipped
from searchui.ingest.values import clean

# What operating systems, editors and version control leave beside a user's files.
LITTER = re.compile(
    r"\.(?!\.?$).*|__MACOSX|~\$.*|Thumbs\.db|desktop\.ini|Icon\r|\$RECYCLE\.BIN|.*:Zone\.Identifier",
    re.IGNORECASE,
)


class OnDisk(NamedTuple):
    """A file. `location` opens it, and `name` is what its records call it."""

    location: str
    name: str
    size: int
    modified_ns: int
    changed_ns: int  # also moves when a copy keeps the old time, or the permissions change


@dataclass
class Census:
    """How many files are documents and how many are tables, going by their names."""

    documents: int = 0
    tables: int = 0

    def add(self, names: Iterable[str]) -> None:
        for form in filter(None, map(format_by_name, names)):
            self.tables += form.is_table
            self.documents += not form.is_table

    @property
    def mostly_documents(self) -> bool:
        return self.documents > max(self.tables, 1)  # a lone ".txt" may itself be the table


@dataclass
class Listing:
    """What a path holds, in order. `name` is what the names of its files begin with."""

    location: str
    name: str
    # The folder that its files' paths are told from: this one, unless it is part of a larger.
    root: str
    root_name: str
    exclude: tuple[str, ...] = ()
    entries: list[OnDisk | Skipped] = field(default_factory=list)

    @cached_property
    def files(self) -> list[OnDisk]:
        return [entry for entry in self.entries if isinstance(entry, OnDisk)]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @cached_property
    def census(self) -> Census:
        census = Census()
        census.add(file.name for file in self.files)
        return census

    @cached_property
    def excluded(self) -> GitIgnoreSpec | None:
        return compile_globs(self.exclude)

    def digest(self) -> str:
        """Return what changes with any file's name, size or times."""
        entries = [each[1:] if isinstance(each, OnDisk) else each for each in self.entries]
        return hashlib.sha256(ascii(entries).encode()).hexdigest()

    def excludes(self, name: str) -> bool:
        below = name[len(self.name) + 1 :]
        return bool(self.excluded and below and self.excluded.match_file(below))


def list_files(path: Path | str, name: str | None = None, exclude: Sequence[str] = ()) -> Listing:
    """List a file or folder. `name` stands in for the path, as an upload's own name does.

    The globs in `exclude` are read as Git reads those in the folder's .gitignore.
    """
    location = os.path.realpath(path)
    name = spelling(name or location)
    listing = Listing(location, name, location, name, tuple(exclude))
    listing.entries += _walk(location, listing.name, listing, frozenset())
    return listing


def compile_globs(globs: Sequence[str]) -> GitIgnoreSpec | None:
    # A shell's "./drafts" is Git's "/drafts", and to Git "#" would begin a comment.
    lines = [re.sub(r"^\./", "/", re.sub("^#", r"\\#", spelling(glob))) for glob in globs]
    try:
        return GitIgnoreSpec.from_lines(lines) if lines else None
    except (ValueError, re.error) as error:
        raise ReadError(f"One of these is not a glob: {', '.join(globs)}") from error


def _walk(
    location: str, name: str, listing: Listing, above: frozenset[tuple[int, int]]
) -> Iterator[OnDisk | Skipped]:
    try:
        status = os.stat(location)  # noqa: PTH116 - a Path for each file would triple the time
        if stat.S_ISREG(status.st_mode):
            yield OnDisk(location, name, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        elif not stat.S_ISDIR(status.st_mode):
            yield Skipped(name, "", "It is not a regular file.")
        # A link may lead back up.
        elif (folder := (status.st_dev, status.st_ino)) not in above:
            above |= {folder}
            with os.scandir(location) as children:
                in_order = sorted(children, key=lambda child: child.name)
            for child in in_order:
                inner = f"{name}/{spelling(child.name)}"
                is_excluded = listing.excluded and listing.excludes(inner + "/" * _is_folder(child))
                if not (is_excluded or LITTER.fullmatch(child.name)):
                    yield from _walk(child.path, inner, listing, above)
    except FileNotFoundError:
        yield Skipped(name, "", "There is no such file.")
    except OSError as error:
        yield Skipped(name, "", reason_for(error))


def _is_folder(entry: os.DirEntry) -> bool:
    return os.path.isdir(entry)  # noqa: PTH112 - unlike the entry's own test, it never raises


def spelling(name: str) -> str:
    """Compose macOS's split accents, and keep apart names that are not UTF-8."""
    if name.isascii():
        return name.replace("\0", "")
    return unicodedata.normalize("NFC", clean(name.encode(errors="backslashreplace").decode()))
