"""What holds for every call."""

import re

import pytest
from django.db import OperationalError, connection
from django.test import Client

from searchui.api.urls import api
from searchui.jobs import queue
from tests.searchui.api.calls import refusal, send

CALLS = [
    (method.upper(), path, operation["security"] == [{"token": []}])
    for path, operations in api.get_openapi_schema(path_prefix="/api/")["paths"].items()
    for method, operation in operations.items()
]


def call(client, method, path, name):
    address = re.sub(r"\{\w+\}", "1", path.replace("{name}", name))
    return send(client, address, {}, method)


def test_a_hidden_collection_answers_exactly_as_a_missing_one(client, as_reader, load):
    queue.enqueue(load([{"id": "1", "text": "secret"}], "hidden", access="private"), "terms")
    for method, path, _ in CALLS:
        for caller in (client, as_reader) if "{name}" in path else ():
            hidden, missing = (call(caller, method, path, name) for name in ("hidden", "absent"))
            assert hidden.status_code in (401, 403, 404), path
            assert (hidden.content, dict(hidden.headers)) == (
                missing.content,
                dict(missing.headers),
            )


def test_only_staff_change_anything_or_see_jobs(client, as_reader, load):
    load([{"id": "1", "text": "public"}])
    for method, path, for_staff in CALLS:
        is_private = "/jobs" in path or "/topic-" in path
        assert for_staff == ((method != "GET" and path != "/api/cluster") or is_private)
        if for_staff:
            assert refusal(call(client, method, path, "docs")) == (401, "Authorization")
            assert refusal(call(as_reader, method, path, "docs")) == (403, "Authorization")


def test_a_staff_session_changes_nothing_without_its_csrf_token(staff, load):
    load([])
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(staff)
    assert browser.get("/api/collections/docs/jobs").status_code == 200
    for method, path, _ in CALLS:
        for slash in ("", "/") if method != "GET" else ():
            assert refusal(call(browser, method, path + slash, "docs")) == (403, "X-CSRFToken")


@pytest.mark.parametrize(
    "path", ["/api/nothing", "/api/nothing/", "/api/collections/a/b", "/api/%0A"]
)
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_an_unknown_route_is_json(path, method):
    assert refusal(Client(enforce_csrf_checks=True).generic(method, path)) == (404, None)


def test_a_wrong_method_is_json(client):
    response = client.put("/api/collections")
    assert (refusal(response), response["Allow"]) == ((405, None), "GET, POST")
    assert refusal(Client(enforce_csrf_checks=True).post("/api/openapi.json")) == (405, None)


def test_too_many_parameters_are_refused(client, db):
    assert refusal(client.get("/api/collections/a/documents?" + "id=1&" * 10_001)) == (400, None)


@pytest.mark.parametrize(("fault", "status"), [(OperationalError, 503), (RuntimeError, 500)])
@pytest.mark.parametrize("path", ["/api/collections", "/t/tg_secret/service/list"])
def test_our_own_failure_tells_no_details_and_logs_no_token(
    client, db, caplog, fault, status, path
):
    def failing_database(*_):
        raise fault("private details")

    with connection.execute_wrapper(failing_database):
        response = client.get(path)
    assert response.status_code == status
    assert "private" not in response.json()["message"]
    assert "private details" in caplog.text
    assert "tg_secret" not in caplog.text


def test_the_root_leads_to_the_docs(client):
    assert client.get("/api/")["Location"] == client.get("/api")["Location"] == "/api/docs"
