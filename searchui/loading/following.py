"""Folders on the server that the worker keeps collections in step with."""

import os
import time
from pathlib import Path

from django.conf import settings
from django.db import transaction

from searchui import ingest
from searchui.errors import UserError
from searchui.ingest.walking import compile_globs
from searchui.jobs import queue
from searchui.loading.remembering import decode, encode
from searchui.models import Collection
from searchui.models.files import FollowedFolder
from searchui.models.jobs import Job

LOOK_EVERY = 10  # seconds
REST_RATIO = 50  # after looking through a large folder, wait this many times as long as that took


def check(path: Path, exclude: list[str]) -> None:
    """Refuse what cannot be followed."""
    check_globs(exclude)
    if not (path.is_absolute() and os.path.isdir(path)):  # noqa: PTH112 - it never raises
        raise UserError(f"There is no folder {path} on the server. Give its full path.")
    if settings.DATA_DIR.resolve().is_relative_to(path.resolve()):
        raise UserError(f"{path} holds the site's own data, which every load would change again.")


def check_globs(exclude: list[str]) -> None:
    try:
        compile_globs(exclude)
    except ingest.ReadError as error:
        raise UserError(str(error)) from error


def follow(collection: Collection, path: Path, exclude: list[str], seen: str = "") -> None:
    """`seen` is the folder's `state` before a sync that has been done already."""
    check(path, exclude)
    changes = {"exclude": exclude, "seen": seen}
    collection.folders.update_or_create(location=encode(path.resolve()), defaults=changes)


def state(location: str | Path, exclude: list[str]) -> str:
    """Return a digest that changes with any file in the folder."""
    return ingest.list_files(location, exclude=exclude).digest()


def sync_if_changed(folder: FollowedFolder) -> None:
    now = state(decode(folder.location), folder.exclude)
    if now == folder.seen:
        return
    with transaction.atomic():
        # Of several workers, one finds the row as it read it.
        if FollowedFolder.objects.filter(pk=folder.pk, seen=folder.seen).update(seen=now):
            work = {"paths": [folder.location], "exclude": folder.exclude, "sync": True}
            queue.enqueue(folder.collection, Job.Kind.LOAD, **work)


class Watch:
    """A worker's round of the followed folders."""

    def __init__(self) -> None:
        self._next_round = 0.0
        self._rests_until: dict[int, float] = {}

    def look(self) -> None:
        """Queue a sync for each folder that is due a look and has changed."""
        if time.monotonic() < self._next_round:
            return
        for folder in FollowedFolder.objects.all():
            if (start := time.monotonic()) >= self._rests_until.get(folder.pk, 0):
                sync_if_changed(folder)
                self._rests_until[folder.pk] = start + REST_RATIO * (time.monotonic() - start)
        self._next_round = time.monotonic() + LOOK_EVERY
