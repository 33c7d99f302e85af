"""Folders that cannot be written to."""

import os
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from searchui import environment
from tests.running import Site
from tests.searchui.loading.make_stored import SAMPLES

# Root writes anywhere, until it gives that right up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []


@pytest.mark.parametrize("is_in_use", [False, True])
def test_a_read_only_folder_of_an_earlier_version_is_backed_up(tmp_path, is_in_use):
    site = Site(tmp_path)
    site.program = [*AS_A_USER, *site.program]
    shutil.unpack_archive(SAMPLES / "folder-1.zip", site.data)
    (site.data / "secret-key").write_text("a key")
    with closing(sqlite3.connect(site.data / "termgrove.sqlite3")) as database:
        with database:
            database.execute("UPDATE searchui_collection SET title = 'In the log'")
        if not is_in_use:
            database.close()
        before = [site.data, *site.data.rglob("*")]
        for path in before:
            path.chmod(0o500)
        site.run("backup", "site.zip")
        assert [site.data, *site.data.rglob("*")] == before
        for path in before:
            path.chmod(0o700)
    with zipfile.ZipFile(tmp_path / "site.zip") as archive:
        assert len(archive.read("searchui.document.jsonl").splitlines()) == 240
        assert b"In the log" in archive.read("searchui.collection.jsonl")


def test_with_no_other_place_caches_go_to_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": "/nonexistent"})
    monkeypatch.setattr(os, "access", lambda *_: False)
    environment.keep_caches_writable(tmp_path)
    assert os.environ["NUMBA_CACHE_DIR"] == str(tmp_path / "compiled")
    assert os.environ["HF_HOME"] == str(tmp_path / "models")
