"""The commands as a user runs them, in processes of their own."""

import json
import shutil
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from searchui import cli, environment
from tests.corpus import records
from tests.running import CHECKOUT, Site, wait_for


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("commands"))
    site.load("mercury", records(), "--public")
    return site


def test_help_lists_every_command_without_loading_numpy():
    command = [sys.executable, "-X", "importtime", CHECKOUT / "manage.py", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "numpy" not in done.stderr
    assert "scipy" not in done.stderr
    modules = {path.stem for path in CHECKOUT.glob("searchui/management/commands/[a-z]*.py")}
    assert modules == set(cli.COMMANDS)
    assert all(name in done.stdout for name in modules)


def test_search_prints_categories_and_results(site):
    output = site.run("search", "mercury", "mercury").stdout
    assert output.startswith("The top 180 of 180 results.")
    assert "\n1. " in output


def test_search_rebuilds_a_missing_index(site):
    before = site.run("search", "mercury", "comet", "--json").stdout
    shutil.rmtree(site.data / "indexes")
    assert site.run("search", "mercury", "comet", "--json").stdout == before


def test_search_json_is_the_api_object(site):
    printed = json.loads(site.run("search", "mercury", "mercury", "--limit", 50, "--json").stdout)
    with site.serving():
        assert printed == json.loads(site.get("/api/collections/mercury/search?q=mercury&limit=50"))
    assert (printed["total"], len(printed["results"])) == (180, 50)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "venus", "x"], "no collection 'venus'. There are: mercury."),
        (["search", "mercury", "x", "--limit", "0"], "from 1 to 5,000"),
        (["search", "mercury", "(" * 1000 + "x"], "quer"),
        (["load", "other", "missing.jsonl"], "missing.jsonl"),
        (["cluster", "missing.jsonl"], "missing.jsonl"),
        (["terms", "venus"], "no collection"),
    ],
)
def test_a_mistake_gets_a_plain_message(site, arguments, message):
    done = site.run(*arguments, check=False)
    assert done.returncode
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_bad_variable_is_named(tmp_path):
    done = Site(tmp_path, TERMGROVE_PROXIES="some").run("recover", check=False)
    assert done.stderr == "TERMGROVE_PROXIES must be a whole number, not 'some'.\n"


def test_every_variable_is_documented():
    manual = (CHECKOUT / "docs/settings.md").read_text()
    assert [name for name in environment.VARIABLES if f"`{name}`" not in manual] == []


def test_the_secret_key_is_made_once_and_kept_private(site):
    key = Path(site.data, "secret-key")
    before = key.read_text()
    site.run("recover")
    assert key.read_text() == before
    assert len(before) >= 50
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert stat.S_IMODE(site.data.stat().st_mode) == 0o700


def port_is_free(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def test_a_taken_port_is_reported_and_a_killed_server_frees_it(site):
    with site.serving():
        second = site.run("serve", "--port", site.port, check=False)
        assert f"port {site.port}: Address already in use" in second.stderr
        with socket.socket() as probe:
            assert probe.connect_ex(("127.0.0.2", site.port)) != 0  # not on every address
        site.server.kill()
        assert wait_for(lambda: port_is_free(site.port))


def test_a_first_start_loads_the_demo(tmp_path):
    site = Site(tmp_path)
    with site.serving(demo=True):
        assert "Python library docs" in site.get("/")
        wait_for(lambda: "Suggested searches" in site.get("/c/demo/"), seconds=300)
        found = json.loads(site.get("/api/collections/demo/search?q=matrix"))
        assert len(found["clusters"]) >= 4
        assert "In these results" in site.get("/c/demo/?q=matrix")
