"""Settings that name servers, on a site that has none."""

import sys

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from searchui import environment
from searchui.operations import outages
from searchui.operations.outages import Breaker, StoreDown


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("DATABASE_URL", "postgresql://u:hush@127.0.0.1/site", r"\.\[scale\]"),
        ("OPENSEARCH_URL", "https://u:hush@127.0.0.1:9200", r"\.\[scale\]"),
        ("DATABASE_URL", "mysql://u:hush@127.0.0.1/site", "must look like postgresql://"),
        ("DATABASE_URL", "postgresql://u:hush@127.0.0.1", "must look like"),
        ("DATABASE_URL", "postgresql://u:hush@127.0.0.1:port/site", "must look like"),
        ("DATABASE_URL", "hush", "must look like"),
        ("OPENSEARCH_URL", "127.0.0.1:9200", "full address"),
        ("OPENSEARCH_URL", "http://127.0.0.1:hush", "full address"),
        ("OPENSEARCH_URL", "http://[::1", "full address"),
    ],
)
def test_an_address_that_cannot_be_used_is_refused_but_not_quoted(
    monkeypatch, name, value, message
):
    for module in ("psycopg", "opensearchpy"):
        monkeypatch.setitem(sys.modules, module, None)  # as if it were not installed
    monkeypatch.setenv(name, value)
    read = environment.postgresql if name == "DATABASE_URL" else environment.opensearch_url
    with pytest.raises(ImproperlyConfigured, match=f"^{name} .*{message}") as refusal:
        read()
    assert "hush" not in str(refusal.value)


def test_the_health_check_names_each_store(client, db):
    assert client.get("/healthz").json() == {"status": "ok", "database": "ok", "index": "ok"}


def test_a_strangers_large_file_is_refused_unread(db, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1_000_000
    stranger = Client(enforce_csrf_checks=True)
    assert stranger.post("/sign-in/", {"username": "x"}).status_code == 403
    response = stranger.post("/sign-in/", {"username": "x" * 1_000_001})
    assert response.status_code == 413
    assert "may hold 1 MB" in response.text


def test_a_slow_failure_is_repeated_for_a_while_and_a_prompt_one_is_not(monkeypatch):
    clock, attempts, breaker = [100.0], [], Breaker(StoreDown)
    monkeypatch.setattr(outages, "monotonic", lambda: clock[0])

    def fail_after(seconds):
        with pytest.raises(StoreDown, match="down"), breaker.guard():
            attempts.append(seconds)
            clock[0] += seconds
            raise StoreDown("down")

    for seconds in (0, 3, 4):
        fail_after(seconds)
    clock[0] += outages.REST_SECONDS
    fail_after(5)
    assert attempts == [0, 3, 5]
