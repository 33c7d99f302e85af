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

from searchui import __version__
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


@pytest.fixture(scope="module")
def from_wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "build", "--outdir", folder, repository)
    return install(next(folder.glob("*.whl")), folder)


def install(source, folder):
    """Return a new environment that holds it."""
    # The dependencies are borrowed from this environment, which spares a long download.
    venv.create(home := folder / "venv", symlinks=True)
    python = home / "bin/python"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source)
    (packages_of(home) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    found = call(python, "-Ic", "import searchui; print(searchui.__file__)", cwd=folder)
    assert found.startswith(str(home))
    return home


def packages_of(home):
    return Path(sysconfig.get_path("purelib", vars={"base": home}))


def test_a_git_url_installs_what_the_wheel_does(repository, from_wheel, tmp_path):
    def contents(home):
        files = (path for path in packages_of(home).rglob("*") if path.is_file())
        return {
            path.relative_to(home): path.read_bytes()
            for path in files
            if not re.search(r"__pycache__|\.dist-info", str(path))
        }

    from_git = install(f"git+{repository.as_uri()}", tmp_path)
    assert contents(from_git) == contents(from_wheel)
    assert call(from_git / "bin/termgrove", "--version").strip() == __version__


def test_the_installed_command_loads_searches_and_serves(from_wheel, tmp_path):
    site = Site(tmp_path / "elsewhere", program=[from_wheel / "bin/termgrove"], PYTHONPATH="")
    assert site.load("mercury", records(), "--public").stderr.count("is compiling") == 1
    assert (
        len(json.loads(site.run("search", "mercury", "mercury", "--json").stdout)["clusters"]) >= 4
    )
    with site.serving():
        for address in ("/c/mercury/?q=mercury", "/admin/login/"):
            assets = re.findall(r'"(/static/[^"]+)"', site.get(address))
            assert any(asset.endswith(".css") for asset in assets)
            assert all(site.get(asset) for asset in assets)
