"""Each server frozen, and each killed during loads. The site is never restarted."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest

from tests.corpus import records, write_jsonl
from tests.running import Site, wait_for
from tests.scale.sites import finished, queue_load, total
from tests.scale.tripwire import TRIGGER, Tripwire
from tests.visitor import Visitor

STORES = {"opensearch": ("index", "search engine"), "postgresql": ("database", "database")}
SETTINGS = {"opensearch": "OPENSEARCH_URL", "postgresql": "DATABASE_URL"}
PAGE, CALL = "/c/mercury/?q=planet", "/api/collections/mercury/search?q=planet"


@pytest.fixture(scope="module")
def site(servers, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("outages"), **servers.new_site())
    site.load("mercury", records(), "--public", "--no-terms")
    with site.serving("--processes", 1):
        yield site
    assert "Traceback" not in site.log.read_text()
    assert "/c/mercury" not in site.log.read_text()  # a path may hold a token


@pytest.fixture(scope="module")
def admin(site):
    return first_admin(site)


def first_admin(site):
    admin = Visitor(site)
    admin.become_admin(site.setup_link())
    return admin


def assert_all_say_so(admin, store):
    """With more callers at once than the site has threads."""
    part, name = STORES[store]
    with ThreadPoolExecutor(14) as pool:
        command = pool.submit(admin.site.run, "search", "mercury", "planet", check=False)
        health, call, *pages = pool.map(admin.get, ["/healthz", CALL, *[PAGE] * 10])
    assert {response.status_code for response in (health, call, *pages)} == {503}
    assert health.json() == {"database": "ok", "index": "ok", "status": "down", part: "down"}
    for text in (call.json()["message"], *(page.text for page in pages)):
        assert f"The {name} is not answering." in text
    assert command.result().returncode == 1
    assert f"The {name} " in command.result().stderr
    assert "Traceback" not in command.result().stderr


def assert_recovers(admin):
    wait_for(lambda: admin.get("/healthz").ok and admin.get(PAGE).ok)
    assert total(admin, "mercury") == 240


@pytest.mark.parametrize("store", STORES)
def test_a_frozen_server(servers, admin, store):
    assert_recovers(admin)
    with getattr(servers, store).frozen():
        assert_all_say_so(admin, store)
    assert_recovers(admin)


def test_a_document_sent_while_the_index_is_frozen_is_kept(servers, admin):
    admin.json("/api/collections", "POST", name="inbox")
    with servers.opensearch.frozen():
        response = admin.put("/api/collections/inbox/documents/a", json={"text": "A quasar."})
        assert response.status_code == 202
    assert_recovers(admin)  # a web process repeats its last failure for a moment
    job = finished(admin, f"/api/collections/inbox/jobs/{response.json()['job']['id']}")
    assert (job["state"], total(admin, "inbox", "quasar")) == ("done", 1)


def test_a_busy_database_fails_a_page_but_a_command_waits_for_it(site, admin):
    with closing(psycopg.connect(site.environment["DATABASE_URL"])) as rival:
        rival.execute("LOCK searchui_document")
        command = site.start("search", "mercury", "planet", stdout=subprocess.PIPE)
        assert admin.get(PAGE).status_code == 503
    assert "results" in command.communicate()[0]
    assert_recovers(admin)


@pytest.mark.parametrize("store", STORES)
def test_loads_finish_when_a_server_is_killed_under_them(servers, admin, tmp_path, store):
    server, stores, rows = getattr(servers, store), servers.new_site(), [*records(1200), TRIGGER]
    path, log = write_jsonl(tmp_path / "many.jsonl", rows), tmp_path / "load.log"
    with ExitStack() as stack:
        wire = stack.enter_context(Tripwire(server))
        stores[SETTINGS[store]] = wire.before(stores[SETTINGS[store]])
        loading = stack.enter_context(Site(tmp_path, **stores).serving("--processes", 1))
        loader = first_admin(loading)
        with wire.set():
            errors = stack.enter_context(log.open("w"))
            command = loading.start("load", "by-command", path, "--no-terms", stderr=errors)
            stack.callback(command.kill)
            wire.wait_for_a_catch()
            job = queue_load(loader, "by-worker", rows)
            wire.wait_for_a_catch()
            stack.callback(server.start)
            server.kill()
        assert_all_say_so(admin, store)
        wait_for(lambda: "Waiting up to" in log.read_text())
        server.start()

        assert command.wait(180) == 0, log.read_text()
        assert finished(loader, job)["state"] == "done"
        for name in ("by-command", "by-worker"):
            assert loader.json(f"/api/collections/{name}")["size"] == total(loader, name) == 4801
            assert (total(loader, name, "mercury"), total(loader, name, "quasar")) == (3600, 1)
    assert "Traceback" not in loading.log.read_text()
    assert_recovers(admin)
