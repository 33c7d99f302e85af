import io
from contextlib import ExitStack

import pytest
from django.core.management import call_command

from searchui.models import Collection
from searchui.sources.outside import client, pacing
from tests.corpus import records
from tests.stand_ins import PATHS, StandIn


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch, settings, tmp_path):
    """A port may have been another test's, whose rest is not this one's."""
    monkeypatch.setattr(pacing, "settings", type("Own", (), {"DATA_DIR": tmp_path}))
    monkeypatch.setattr(pacing, "WINDOW_SECONDS", 0.01)
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0.001)


@pytest.fixture(params=PATHS)
def kind(request):
    return request.param


@pytest.fixture
def stand_in():
    with ExitStack() as stack:
        yield lambda kind, rows=None: stack.enter_context(StandIn(kind, rows or records()))


@pytest.fixture
def command(db):
    def run(*arguments):
        output = io.StringIO()
        call_command(*arguments, stdout=output, stderr=output)
        return output.getvalue()

    return run


@pytest.fixture
def connect(stand_in, command):
    """Return a function that starts a stand-in and connects a public collection to it."""

    def connect(kind, *options, name="out", rows=None, address=lambda url: url):
        server = stand_in(kind, rows)
        server.said = command("connect", name, kind, address(server.url), "--public", *options)
        server.collection = Collection.objects.get(name=name)
        server.asked.clear()
        return server

    return connect


@pytest.fixture
def search(client):
    return lambda q, name="out", **more: client.get(
        f"/api/collections/{name}/search", {"q": q, **more}
    )
