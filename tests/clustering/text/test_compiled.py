"""Kernels and tables work whatever the state of the folder that keeps them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from clustering.text import compiled

KERNELS = """
from clustering.text.kernels import kernel

@kernel
def double(number):
    return 2 * number

@kernel
def triple(number):
    return 3 * number

print(double(2), triple(2))
"""


@pytest.fixture
def run(tmp_path):
    """Run two kernels in a new process that has no home, and return what it says."""
    (tmp_path / "sums.py").write_text(KERNELS)
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("NUMBA", "XDG"))}
    checkout = str(Path(compiled.__file__).parents[2])
    environment = inherited | {"HOME": os.devnull, "PYTHONPATH": checkout}

    def run():
        command = [sys.executable, "sums.py"]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.stdout == "4 6\n", done.stderr
        return done.stderr.splitlines()

    return run


def test_compiling_is_announced_once_and_a_damaged_result_is_replaced(run, tmp_path):
    [notice] = run()
    assert "compiling" in notice
    for path in (tmp_path / "__pycache__").iterdir():
        path.write_bytes(path.read_bytes()[:40])
    assert (run(), run()) == ([notice], [])


def test_kernels_run_where_nothing_can_be_written(run, tmp_path):
    (tmp_path / "__pycache__").write_text("A file stops even root from making the folder.")
    [notice] = run()
    assert "NUMBA_CACHE_DIR" in notice


def test_a_table_is_made_once_and_again_when_it_is_damaged_or_outdated(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    made = []

    def read():
        table = compiled.kept_numbers("test", lambda: made.append(1) or {"café": 0.5, "a b": 2.0})
        assert list(table.items()) == [("café", 0.5), ("a b", 2.0)]
        return len(made)

    assert (read(), read()) == (1, 1)
    [path] = tmp_path.rglob("test.npz")
    path.write_bytes(path.read_bytes()[:-30])
    assert (read(), read()) == (2, 2)
    monkeypatch.setattr(compiled, "_stamp", lambda: 0)
    assert read() == 3
