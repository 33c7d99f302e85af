"""Costly requests get a bounded share of the server."""

import threading
from contextlib import ExitStack

import pytest
from django.http import HttpResponse, StreamingHttpResponse

from searchui.accounts import shares
from searchui.errors import UserError
from searchui.middleware import CallerLimitsMiddleware


@pytest.fixture
def call(rf, monkeypatch):
    """Return a function that requests a costly view, as a caller, and returns its response."""
    monkeypatch.setattr(shares, "_places", threading.Semaphore(3))
    monkeypatch.setattr(shares, "TURNS", 1)

    def call(caller, respond=lambda: StreamingHttpResponse(iter([b"a", b"b"]))):
        def view(request):
            request.caller = caller
            shares.reserve()
            shares.reserve()  # as a deeper function may
            return respond()

        response = CallerLimitsMiddleware(view)(rf.get("/"))
        responses.callback(response.close)
        return response

    with ExitStack() as responses:
        yield call


def refusal(call, caller):
    with pytest.raises(UserError) as raised:
        call(caller)
    return raised.value.status, raised.value.headers["Retry-After"]


def test_a_caller_and_all_callers_have_only_so_many_places(transactional_db, call):
    downloads = [call("aaa"), call("aaa")]
    assert refusal(call, "aaa") == (429, "5")
    downloads.append(call("bbb"))
    assert refusal(call, "ccc") == (503, "5")
    assert b"".join(downloads[0]) == b"ab"
    downloads[0].close()
    assert call("aaa").status_code == 200


def test_a_place_is_given_back_whatever_the_outcome(transactional_db, call):
    for _ in range(4):
        call("aaa", HttpResponse)
        with pytest.raises(ZeroDivisionError):
            call("aaa", lambda: 1 / 0)


def test_the_admitted_take_turns(transactional_db, call, monkeypatch):
    monkeypatch.setattr(shares, "LONGEST_WAIT_SECONDS", 0)
    assert call("aaa", lambda: HttpResponse(refusal(call, "bbb")[0])).content == b"503"
    assert call("bbb", HttpResponse).status_code == 200


def test_outside_a_request_nothing_is_held(call):
    for _ in range(4):
        shares.reserve()
    assert shares._places.acquire(blocking=False)
