import os

import pytest

from searchui.operations.file_cache import FileCache


@pytest.mark.parametrize("length", [0, 5, 25, -1])
def test_a_truncated_entry_is_made_again(tmp_path, length):
    cache = FileCache(tmp_path, {})
    cache.set("name", list(range(100)))
    [path] = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:length])
    assert cache.get("name") is None
    cache.set("name", 1)
    assert cache.get("name") == 1


def test_expired_entries_leave_the_disk_unasked(tmp_path):
    cache = FileCache(tmp_path, {"TIMEOUT": 3600})
    cache.set("old", 1)
    os.utime(next(tmp_path.iterdir()), (0, 0))
    cache.set("new", 2)
    cache.drop_expired()
    assert (len(list(tmp_path.iterdir())), cache.get("new")) == (1, 2)
