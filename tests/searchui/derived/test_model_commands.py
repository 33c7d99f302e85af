"""The commands and the pages, each in a process of its own."""

import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.corpus import records, write_jsonl
from tests.running import CHECKOUT, Site, free_port, wait_for

WITHOUT_THE_EXTRA = """
import sys
sys.modules["sentence_transformers"] = None
from searchui.cli import main
main()
"""
PAGES = """
import sys
from searchui import wsgi
from django.test import Client
for path in ("/c/docs/?q=mercury", "/c/docs/d/1/", "/api/collections/docs/search?q=god"):
    print(Client(SERVER_NAME="localhost").get(path).status_code)
print(sorted(sys.modules.keys() & {"torch", "transformers"}))
"""


def running(script, folder):
    return Site(folder, (sys.executable, "-c", script), PYTHONPATH=str(CHECKOUT))


def load_command(site, each, model):
    path = write_jsonl(site.folder / "docs.jsonl", records(each))
    return "load", "docs", path, "--public", "--no-terms", "--model", model


def assert_loads_in_spite_of(site, message):
    run = site.run(*load_command(site, 4, "some/model"), check=False)
    assert run.returncode == 1
    assert "16 added" in run.stdout
    assert message in run.stderr
    assert "Traceback" not in run.stderr


def count_vectors(site):
    with suppress(sqlite3.OperationalError):  # there are no tables at first
        address = f"{(site.data / 'termgrove.sqlite3').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute("SELECT count(*) FROM searchui_embedding").fetchone()[0]


@pytest.fixture
def empty_hub():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(401)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_missing_extra(tmp_path):
    site = running(WITHOUT_THE_EXTRA, tmp_path)
    assert_loads_in_spite_of(site, "embeddings extra, which is not installed")
    assert json.loads(site.run("search", "docs", "mercury", "--json").stdout)["total"] == 12


def test_an_unknown_model(minilm, tmp_path, empty_hub):
    site = Site(tmp_path, HF_ENDPOINT=empty_hub, HF_HOME=str(tmp_path), HF_HUB_OFFLINE="0")
    assert_loads_in_spite_of(site, "no public model of that name")


def test_no_network(minilm, tmp_path):
    site = Site(tmp_path, HF_ENDPOINT=f"http://127.0.0.1:{free_port()}", HF_HOME=str(tmp_path))
    assert_loads_in_spite_of(site, "cannot be reached")


def test_a_killed_load_is_finished_and_its_pages_need_no_pytorch(minilm, tmp_path):
    site = Site(tmp_path)
    command = load_command(site, 130, minilm)
    with site.start(*command, stderr=subprocess.DEVNULL) as load:
        wait_for(lambda: count_vectors(site) or load.poll() is not None)
        load.kill()
    assert count_vectors(site)
    site.run(*command)
    assert count_vectors(site) == 520
    assert running(PAGES, tmp_path).run().stdout.split() == ["200", "200", "200", "[]"]
