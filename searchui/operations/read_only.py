"""Back up a data folder that cannot be written to, as on a snapshot or a read-only mount."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection

from searchui.errors import UserError


@contextmanager
def writable_database(scratch: Path) -> Iterator[None]:
    """Use a copy of SQLite's file, in `scratch`, if need be: even reading it takes lock files."""
    folder, name = settings.DATA_DIR, connection.settings_dict["NAME"]
    needed = [folder, *filter(Path.exists, [Path(name)])]
    if connection.vendor != "sqlite" or all(os.access(path, os.W_OK) for path in needed):
        yield
        return
    if not Path(name).exists():
        raise UserError(f"{folder} holds no site.")
    with tempfile.TemporaryDirectory(dir=scratch) as copies:
        copy = Path(copies, Path(name).name)
        _copy(Path(name), copy)
        connection.close()
        settings.DATA_DIR, connection.settings_dict["NAME"] = copy.parent, copy
        try:
            yield
        finally:
            connection.close()
            settings.DATA_DIR, connection.settings_dict["NAME"] = folder, name


def _copy(database: Path, copy: Path) -> None:
    try:
        with (
            closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.execute("PRAGMA schema_version")
            source.backup(target)
    except sqlite3.OperationalError:
        # It has no lock files, so no process is using it, and its files hold still.
        for suffix in ("", "-wal"):
            if (part := Path(f"{database}{suffix}")).exists():
                shutil.copyfile(part, f"{copy}{suffix}")
