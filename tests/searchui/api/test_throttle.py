from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchui.accounts import throttle
from searchui.accounts.throttle import Buckets
from tests.searchui.api.calls import client_of, refusal, send


@pytest.fixture
def two_a_minute(settings, monkeypatch):
    settings.RATE_LIMIT = 2
    monkeypatch.setattr(throttle, "buckets", Buckets())
    monkeypatch.setattr(throttle, "time", SimpleNamespace(monotonic=lambda: 0))  # nothing refills


def statuses(client, times, **more):
    return [
        send(client, "/api/cluster", {"documents": []}, **more).status_code for _ in range(times)
    ]


def test_a_minutes_requests_may_come_at_once_and_then_refill_evenly():
    buckets = Buckets()
    assert [buckets.take("a", 1200, now=0) for _ in range(1201)] == [0] * 1200 + [0.05]
    assert buckets.take("b", 1200, now=0) == 0
    assert [buckets.take("a", 1200, now=0.1) for _ in range(3)] == [0, 0, 0.05]


@given(st.lists(st.floats(0, 200), max_size=60).map(sorted), st.integers(1, 10))
def test_no_caller_gets_more_than_the_burst_and_the_rate(moments, rate):
    buckets = Buckets()
    allowed = [now for now in moments if not buckets.take("a", rate, now)]
    for earlier, start in enumerate(allowed):
        assert len(allowed) - earlier <= rate + (allowed[-1] - start) * rate / 60 + 1e-6


def test_only_the_idlest_callers_are_forgotten():
    buckets = Buckets()
    buckets.take("idle", 1, now=0)
    for caller in range(throttle.REMEMBERED_CALLERS):
        buckets.take("busy", 1, now=0)
        buckets.take(str(caller), 1, now=0)
    assert (buckets.take("busy", 1, now=0), buckets.take("idle", 1, now=0)) == (60, 0)


def test_a_refusal_says_when_to_come_back(client, two_a_minute):
    assert statuses(client, 3) == [200, 200, 429]
    response = send(client, "/api/cluster", {})
    assert refusal(response) == (429, None)
    assert response["Retry-After"] == "30"
    assert client.get("/service/list").status_code == 429


def test_a_user_has_one_count_whatever_the_token(reader, as_reader, as_staff, two_a_minute):
    assert statuses(as_reader, 2) + statuses(client_of(reader), 1) == [200, 200, 429]
    assert statuses(as_staff, 1) == [200]


def test_wrong_tokens_count_against_their_address(client, db, two_a_minute):
    assert statuses(client, 3, headers={"Authorization": "Bearer wrong"}) == [401, 401, 429]


def test_a_stranger_cannot_pick_a_new_address(client, two_a_minute):
    tries = [
        statuses(client, 1, REMOTE_ADDR=f"2001:db8::{n}", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}")
        for n in range(3)
    ]
    assert tries == [[401], [401], [429]]
    assert statuses(client, 1, REMOTE_ADDR="2001:db8:1::1") == [401]
