"""One site on several machines: each has a data folder of its own, and they share two URLs."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psycopg
import pytest

from tests.corpus import records
from tests.running import PASSWORD, Site, wait_for
from tests.scale.sites import finished, queue_load, total
from tests.scale.tripwire import TRIGGER, Tripwire
from tests.visitor import Visitor


@pytest.fixture(scope="module")
def machines(servers, tmp_path_factory):
    """Two machines that start at the same moment on an empty database."""
    stores = servers.new_site()
    sites = [Site(tmp_path_factory.mktemp("machine"), **stores) for _ in range(2)]
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        yield list(
            pool.map(lambda site: stack.enter_context(site.serving("--processes", 1)), sites)
        )
    for site in sites:
        assert "Traceback" not in site.log.read_text()


@pytest.fixture(scope="module")
def admin(machines):
    """Opens on one machine the link that the other printed."""
    first, second = machines
    admin = Visitor(second)
    admin.become_admin(first.setup_link().removeprefix(first.url))
    return admin


def test_first_starts_agree_on_the_tables_and_the_key(servers, tmp_path):
    stores = servers.new_site()
    sites = [Site(tmp_path / str(number), **stores) for number in range(4)]
    with ThreadPoolExecutor() as pool:
        links = list(pool.map(lambda site: site.run("recover").stdout, sites))
    assert all("/setup/" in link for link in links)
    show = ("shell", "-v0", "-c", "from django.conf import settings; print(settings.SECRET_KEY)")
    [key] = {site.run(*show).stdout for site in sites[:2]}
    assert len(key) > 50


def test_a_key_that_differs_is_refused_with_a_hint(servers, tmp_path):
    stores = servers.new_site()

    def start(key):
        return Site(tmp_path, **stores, TERMGROVE_SECRET_KEY=key).run("recover", check=False)

    assert start("the first key").returncode == start("the first key").returncode == 0
    for key in ("another key", ""):
        assert start(key).stderr.startswith("TERMGROVE_SECRET_KEY is not what")


def test_each_job_runs_once_wherever_its_upload_arrived(machines, admin):
    jobs = []
    for number in range(6):
        admin.site = machines[number % 2]
        jobs.append(queue_load(admin, f"batch{number}", records(5)))
    for number, job in enumerate(jobs):
        report = finished(admin, job)["report"]
        assert (report["added"], report["updated"], report["unchanged"]) == (20, 0, 0)
        assert [total(Visitor(site), f"batch{number}") for site in machines] == [20, 20]
    logs = "".join(site.log.read_text() for site in machines)
    assert "WARNING" not in logs


def test_another_machine_finishes_the_job_of_one_that_died(servers, tmp_path):
    stores = servers.new_site()
    doomed, other = (Site(tmp_path / name, **stores) for name in ("doomed", "other"))
    doomed.load("many", [*records(), TRIGGER], "--no-terms")
    queue = (
        "from searchui.jobs import queue\n"
        "queue.enqueue(Collection.objects.get(), 'index', rebuild=1)"
    )
    doomed.run("shell", "-c", queue)
    with Tripwire(servers.opensearch) as wire, wire.set():
        doomed.environment["OPENSEARCH_URL"] = wire.before(stores["OPENSEARCH_URL"])
        with working(doomed):
            wire.wait_for_a_catch()

    with psycopg.connect(stores["DATABASE_URL"], autocommit=True) as database, working(other):
        # Spares the test the wait for its silence to be noticed.
        database.execute("UPDATE searchui_job SET heartbeat = heartbeat - interval '30 s'")
        asked = "SELECT crashes FROM searchui_job WHERE kind = 'index' AND state = 'done'"
        assert wait_for(lambda: database.execute(asked).fetchone()) == (1,)
    assert "180 results" in other.run("search", "many", "mercury").stdout


@contextmanager
def working(site):
    """Run a worker, and kill it at the end."""
    with site.start("worker") as worker:
        try:
            yield
        finally:
            worker.kill()


def test_every_machine_sees_new_documents_a_new_tree_and_changed_access_at_once(machines, admin):
    admin.site, stranger, api = machines[0], Visitor(machines[1]), "/api/collections/live"
    admin.json("/api/collections", "POST", name="live", access="public")
    admin.json(f"{api}/documents?terms=false", "POST", documents=records())
    assert total(stranger, "live", "mercury") == 180
    assert "In these results" not in stranger.get("/c/live/?q=mercury").text

    job = admin.json(f"{api}/jobs", "POST", kind="terms")
    assert finished(admin, f"{api}/jobs/{job['id']}")["state"] == "done"
    assert "In these results" in stranger.get("/c/live/?q=mercury").text

    admin.delete(f"{api}/documents/music-1").raise_for_status()
    assert total(stranger, "live", "mercury") == 179
    admin.json(api, "PATCH", access="private")
    assert stranger.get("/c/live/?q=mercury").status_code == 404
    assert stranger.get(f"{api}/search?q=mercury").status_code == 404


def test_an_embedded_site_moves_with_nothing_lost(servers, tmp_path):
    old, new = Site(tmp_path / "old"), Site(tmp_path / "new", **servers.new_site())
    old.load("mercury", records())
    old.environment["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    old.run("createsuperuser", "--no-input", "--username", "admin", "--email", "a@example.org")
    old.run("backup", tmp_path / "site.zip")
    new.run("restore", tmp_path / "site.zip")

    assert (
        new.run("terms", "mercury", "--json").stdout == old.run("terms", "mercury", "--json").stdout
    )
    before, after = (
        json.loads(site.run("search", "mercury", "mercury", "--json").stdout) for site in (old, new)
    )
    assert described(after) == described(before)
    assert len(after["results"]) == 180

    new.load("mercury", [{"id": "late", "text": "A quasar."}], "--no-terms")
    with new.serving("--processes", 1):
        admin = Visitor(new)
        admin.get("/sign-in/")
        admin.post("/sign-in/", data={"username": "admin", "password": PASSWORD})
        assert (total(admin, "mercury"), total(admin, "mercury", "quasar")) == (241, 1)
        assert Visitor(new).get("/c/mercury/").status_code == 404


def described(answer):
    """Leave out the order, since Lucene rounds the lengths of documents."""
    ids = [result["id"] for result in answer["results"]]
    return (
        {result["id"]: {**result, "score": None} for result in answer["results"]},
        {each["labels"][0]: {ids[at] for at in each["documents"]} for each in answer["clusters"]},
    )
