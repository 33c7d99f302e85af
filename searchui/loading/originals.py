"""The files that documents came from: their addresses elsewhere, and their downloads."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import IO
from urllib.parse import quote

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from searchui.loading.remembering import decode
from searchui.models import Collection, Document
from searchui.models.files import LoadedFile


def links(collection: Collection, keys: Sequence[int]) -> dict[int, str]:
    """Return, by key, where those of the documents that are files are published."""
    if not collection.base_url:
        return {}
    base = collection.base_url.removesuffix("/")
    paths = _whole_files(collection, keys).values_list("key", "source__path")
    return {key: f"{base}/{quote(path)}" for key, path in paths}


def downloads(collection: Collection, keys: Sequence[int]) -> dict[int, str]:
    """Return, by key, the addresses on this site of those that can be downloaded."""
    if not collection.downloads:
        return {}
    on_disk = Exists(_on_disk(collection).filter(name=OuterRef("source__name")))
    found = _whole_files(collection, keys).filter(on_disk).values_list("key", flat=True)
    return {key: reverse("original", args=[collection.name, key]) for key in found}


def open_original(collection: Collection, key: int) -> tuple[IO[bytes], str] | None:
    """Return a document's file and that file's name, if readers may have it."""
    names = _whole_files(collection, [key]).values("source__name")
    file = _on_disk(collection).filter(name__in=names).first() if collection.downloads else None
    if file is None:
        return None
    # The root was resolved when it was loaded. A link that has taken its place since leads outside.
    root, path = Path(decode(file.root)), Path(os.path.realpath(decode(file.location)))
    if not path.is_relative_to(root):
        return None
    try:
        return _open_below(root, path), file.name.rpartition("/")[2]
    except OSError:
        return None


def _open_below(root: Path, path: Path) -> IO[bytes]:
    """Follow no link on the way down: whoever can write to the folder may have just made one."""
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK  # opening a pipe would wait
    handle = os.open(root, flags)
    try:
        for name in path.relative_to(root).parts:
            handle, above = os.open(name, flags, dir_fd=handle), handle
            os.close(above)
        if not stat.S_ISREG(os.fstat(handle).st_mode):
            raise FileNotFoundError
    except OSError:
        os.close(handle)
        raise
    return os.fdopen(handle, "rb")


def _whole_files(collection: Collection, keys: Sequence[int]) -> QuerySet[Document]:
    """A row's file is never given: it may hold rows and columns that readers are not to see."""
    return collection.documents.filter(key__in=keys).exclude(source__path="")


def _on_disk(collection: Collection) -> QuerySet[LoadedFile]:
    return collection.files.exclude(location="")
