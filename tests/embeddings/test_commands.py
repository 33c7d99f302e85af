"""The commands, the worker and the server, each in a process of its own."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.corpus import records
from tests.running import CHECKOUT, Site, free_port

MANAGE = "from searchui.cli import main; main()"


def without(*modules):
    """Return a `termgrove` command in which the modules cannot be imported."""
    hide = f"sys.path.insert(0, {str(CHECKOUT)!r}); sys.modules.update(dict.fromkeys({modules}))"
    return sys.executable, "-c", f"import sys; {hide}; {MANAGE}"


def assert_loads_in_spite_of(site, message):
    path = site.folder / "few.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in records(4)))
    run = site.run("load", "few", path, "--no-terms", "--model", "some/model", check=False)
    assert run.returncode == 1
    assert message in run.stderr
    assert "Traceback" not in run.stderr
    assert json.loads(site.run("search", "few", "mercury", "--json").stdout)["total"] == 12


@pytest.fixture
def empty_hub():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(401)  # Hugging Face's answer, lest it betray a private model

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_missing_extra(tmp_path):
    site = Site(tmp_path, without("sentence_transformers"))
    assert_loads_in_spite_of(site, "embeddings extra, which is not installed")


def test_an_unknown_model(minilm, tmp_path, empty_hub):
    site = Site(tmp_path, HF_ENDPOINT=empty_hub, HF_HOME=str(tmp_path), HF_HUB_OFFLINE="0")
    assert_loads_in_spite_of(site, "no public model of that name")


def test_no_network(minilm, tmp_path):
    site = Site(tmp_path, HF_ENDPOINT=f"http://127.0.0.1:{free_port()}", HF_HOME=str(tmp_path))
    assert_loads_in_spite_of(site, "cannot be reached")
