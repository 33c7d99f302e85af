"""An installed Termgrove works outside the checkout."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.corpus import records
from tests.running import CHECKOUT, Site


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository, so that uncommitted changes are tested too."""
    copy = tmp_path_factory.mktemp("repository")
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "tests", "docs")
    shutil.copytree(CHECKOUT, copy, ignore=unwanted, dirs_exist_ok=True)
    call("git", "init", cwd=copy)
    call("git", "add", ".", cwd=copy)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    call("git", *identity, "commit", "--no-gpg-sign", "-m", "Test", cwd=copy)
    return copy


def wheel(repository, folder):
    call(sys.executable, "-m", "build", "--outdir", folder, repository)
    return next(folder.glob("*.whl"))


def git_url(repository, folder):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_command_loads_searches_and_serves(repository, source, tmp_path):
    # The dependencies are borrowed from this environment, which spares a long download.
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
    python = home / "bin/python"
    call(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        source(repository, tmp_path),
    )
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert call(python, "-c", "import searchui; print(searchui.__file__)", cwd=tmp_path).startswith(
        str(home)
    )

    site = Site(tmp_path / "elsewhere", program=[home / "bin/termgrove"])
    site.load("mercury", records(), "--public")
    assert (
        len(json.loads(site.run("search", "mercury", "mercury", "--json").stdout)["clusters"]) >= 4
    )
    with site.serving():
        for address in ("/c/mercury/?q=mercury", "/admin/login/"):
            assets = re.findall(r'"(/static/[^"]+)"', site.get(address))
            assert any(asset.endswith(".css") for asset in assets)
            assert all(site.get(asset) for asset in assets)
