import itertools
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from searchui.accounts import throttle
from searchui.accounts.throttle import Buckets
from tests.searchui.api.calls import client_of, refusal, send

CALLERS = itertools.count()


@pytest.fixture
def buckets(tmp_path):
    return Buckets(tmp_path / "rates")


@pytest.fixture
def two_a_minute(settings, monkeypatch, buckets):
    settings.RATE_LIMIT = 2
    monkeypatch.setattr(throttle, "buckets", buckets)
    monkeypatch.setattr(throttle, "time", SimpleNamespace(time=lambda: 0))  # nothing refills


def statuses(client, times, **more):
    return [
        send(client, "/api/cluster", {"documents": []}, **more).status_code for _ in range(times)
    ]


def test_a_minutes_requests_may_come_at_once_and_then_refill_evenly(buckets):
    assert [buckets.take("a", 1200, now=0) for _ in range(1201)] == [0] * 1200 + [0.05]
    assert buckets.take("b", 1200, now=0) == 0
    assert [buckets.take("a", 1200, now=0.1) for _ in range(3)] == [0, 0, 0.05]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(moments=st.lists(st.floats(0, 200), max_size=60).map(sorted), rate=st.integers(1, 10))
def test_no_caller_gets_more_than_the_burst_and_the_rate(buckets, moments, rate):
    caller = str(next(CALLERS))
    allowed = [now for now in moments if not buckets.take(caller, rate, now)]
    for earlier, start in enumerate(allowed):
        assert len(allowed) - earlier <= rate + (allowed[-1] - start) * rate / 60 + 1e-5


def test_processes_share_their_counts(buckets, tmp_path):
    assert (buckets.take("a", 1, now=0), Buckets(tmp_path / "rates").take("a", 1, now=0)) == (0, 60)


def test_a_damaged_file_or_a_clock_set_back_shuts_nobody_out(buckets, tmp_path):
    (tmp_path / "rates").write_bytes(b"damage" * 1000)
    assert [buckets.take("a", 1, now) for now in (9000, 9000, 9000, 0, 0)] == [0, 0, 60, 0, 60]


@pytest.mark.parametrize(
    "path",
    ["/", "/sign-in/", "/api/openapi.json", "/c/docs/terms/", "/c/docs/progress/", "/c/docs/"],
)
def test_every_kind_of_page_is_counted_and_the_health_check_is_not(client, db, two_a_minute, path):
    assert [client.get(path).status_code == 429 for _ in range(3)] == [False, False, True]
    assert client.get("/healthz").status_code == 200


def test_a_proxy_that_adds_the_port_does_not_hide_a_caller(client, db, two_a_minute, settings):
    settings.PROXIES = 1
    tries = [statuses(client, 1, HTTP_X_FORWARDED_FOR=f"192.0.2.1:{port}") for port in range(3)]
    assert tries == [[401], [401], [429]]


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
