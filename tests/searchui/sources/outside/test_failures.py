import base64
import gzip
import json
import threading
import time

import pytest

from searchui.models.connections import Connection
from searchui.sources.outside import client as http
from searchui.sources.outside import pacing, source
from searchui.sources.outside.failures import SourceDown
from tests.running import wait_for
from tests.stand_ins import Canned, refusal

GARBLED = [
    b"",
    b"<html>Sign in</html>",
    b'{"hits": {"hits": [',
    b"[]",
    b"{}",
    b"[" * 100_000,
    b"\xff\xfe\xfa",
    b'{"results": "x", "hits": {"hits": 1, "total": 1}, "response": {"docs": {}}, '
    b'"esearchresult": {"idlist": "12", "count": "2"}}',
]


@pytest.fixture
def impatient(monkeypatch):
    return lambda: monkeypatch.setattr(http, "READER", http.READER._replace(seconds=0.2))


def test_failures_get_a_plain_message(connect, search, client, kind):
    server = connect(kind)
    cases = [
        *((Canned(200, body), 502, "cannot be read") for body in GARBLED),
        (Canned(200, b"no gzip", {"Content-Encoding": "gzip"}), 502, "cannot be read"),
        ("babble", 502, "cannot be read"),
        ("hang_up", 503, "cannot be reached"),
        (Canned(500, b"Traceback"), 502, "status 500"),
        (Canned(503), 503, "not ready"),
        (Canned(401), 502, "credentials"),
        (Canned(404), 502, "nothing at that address"),
        (Canned(429), 503, "too many requests"),
    ]
    for server.always, status, words in cases:
        response = search("mercury")
        assert (response.status_code, words in response.json()["message"]) == (status, True)
    page = client.get("/c/out/?q=mercury")
    assert (page.status_code, page["Content-Type"][:9]) == (503, "text/html")
    assert 'value="mercury"' in page.text
    server.always = None
    assert search("mercury").status_code == 200  # no failure is cached


def test_a_silent_source_is_given_up(connect, search, impatient, kind):
    server = connect(kind)
    impatient()
    for server.always in ("hang", "drip"):
        response = search("mercury")
        assert (response.status_code, response["Retry-After"]) == (503, "5")
        assert "did not answer within 0.2 s" in response.json()["message"]


def test_a_source_that_is_gone(connect, search):
    connect("solr").__exit__()
    assert "cannot be reached" in search("mercury").json()["message"]


@pytest.mark.parametrize(
    "body",
    [
        b"<PubmedArticleSet><PubmedArticle>",
        b"<eFetchResult><ERROR>Failed</ERROR></eFetchResult>",
        b'<!DOCTYPE a [<!ENTITY b "c">]><PubmedArticleSet>&b;</PubmedArticleSet>',
    ],
)
def test_pubmeds_second_reply_may_fail_too(connect, search, body):
    connect("pubmed").script = [None, Canned(200, body)]
    assert search("mercury").status_code == 502


@pytest.mark.parametrize(
    ("kind", "reply", "status"),
    [
        ("pubmed", {"esearchresult": {"ERROR": "Search Backend failed: Exception"}}, 502),
        ("pubmed", {"esearchresult": {"ERROR": "Invalid query"}}, 400),
        ("opensearch", {"timed_out": True, "hits": {"total": 0, "hits": []}}, 502),
        ("opensearch", {"_shards": {"failed": 1}, "hits": {"total": 0, "hits": []}}, 502),
        ("solr", {"responseHeader": {"partialResults": True}, "response": {"docs": []}}, 502),
        ("searxng", {"results": [], "unresponsive_engines": [["one", "CAPTCHA"]]}, 503),
    ],
)
def test_a_failure_with_status_200_is_no_empty_list(connect, search, kind, reply, status):
    connect(kind).always = Canned(200, json.dumps(reply).encode())
    assert search("mercury").status_code == status


def test_passing_faults_are_retried(connect, search, kind):
    connect(kind).script = [Canned(429), Canned(500)]
    assert search("mercury").json()["total"] == 180


def test_retry_after_is_obeyed_by_later_searches_too(connect, search):
    server = connect("openalex")
    server.script = [Canned(429, headers={"Retry-After": "3600"})]
    first, second = search("mercury"), search("venus")
    assert (first.status_code, first["Retry-After"], second.status_code) == (503, "3600", 503)
    assert len(server.asked) == 1


@pytest.mark.parametrize(("address", "most"), [("", 3), ("?api_key=k", 10)])
def test_pubmeds_rate_limit(connect, monkeypatch, address, most):
    connection = connect("pubmed", "--no-test", address=lambda url: url + address)
    connection, pauses = connection.collection.connection, []
    monkeypatch.setattr(pacing, "WINDOW_SECONDS", 1.1)
    clock = {"time": lambda: 1000, "sleep": pauses.append, "monotonic": time.monotonic}
    monkeypatch.setattr(pacing, "time", type("Stopped", (), clock))
    for _ in range(most):
        source.fetch(connection, "comet", 5)
    assert pauses == pytest.approx([0] * most + [1.1] * most)


def test_replies_have_a_size_limit(connect, search, monkeypatch):
    server = connect("solr")
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 10_000)
    packed = Canned(200, gzip.compress(b" " * 10**6), {"Content-Encoding": "gzip"})
    for server.always in (None, packed):
        assert "a reply of more than 0.01 MB" in search("mercury").json()["message"]


def test_no_redirect_is_followed(connect, stand_in, search, kind):
    server, other = connect(kind), stand_in(kind)
    for status in (301, 302, 303, 307, 308):
        server.always = Canned(status, headers={"Location": other.url})
        response = search("mercury")
        assert (response.status_code, "redirect" in response.json()["message"]) == (502, True)
    assert not other.asked


def test_no_proxy_and_no_link_in_a_reply_is_called(connect, stand_in, search, monkeypatch):
    server, other = connect("searxng"), stand_in("searxng")
    monkeypatch.setenv("http_proxy", other.url)
    monkeypatch.setenv("no_proxy", "")
    server.rows[4]["url"] = other.url
    assert search("mercury").json()["results"][0]["url"] == other.url
    assert not other.asked


def test_a_hanging_source_takes_only_its_share_of_threads(connect, search, monkeypatch):
    slow, _ = connect("solr"), connect("solr", name="other")
    monkeypatch.setattr(pacing, "STALLED_SECONDS", 0.01)
    slow.always, connection = "hang", Connection.objects.get(collection__name="out")

    def wait_in_vain():
        with pytest.raises(SourceDown):
            source.fetch(connection, "mercury", 10)

    threads = [threading.Thread(target=wait_in_vain) for _ in range(pacing.PLACES_A_SOURCE)]
    for thread in threads:
        thread.start()
    wait_for(lambda: len(slow.asked) == len(threads))
    assert "busy with other searches" in search("venus").json()["message"]
    assert search("venus", "other").status_code == 200
    slow.released.set()
    for thread in threads:
        thread.join()


def test_credentials_are_sent_and_never_shown(connect, admin_client, caplog, kind):
    def address(url):
        return url.replace("//", "//ada:hunter%202@") + "?api_key=sesame"

    server, basic = connect(kind, address=address), base64.b64encode(b"ada:hunter 2").decode()
    admin_client.post("/c/out/manage/keep/", {"q": "mercury", "into": "kept", "limit": 5})
    shown = [server.said, admin_client.get("/c/out/?q=mercury").text]
    asked = server.asked[0]
    if kind in ("pubmed", "openalex"):
        assert asked.parameters["api_key"] == "sesame"
        assert asked.headers["Authorization"] == f"Basic {basic}"
    else:
        assert asked.headers["Authorization"] in ("ApiKey sesame", "Bearer sesame")

    quoted = f"Bad: api_key=sesame hunter+2 hunter 2 {basic}"
    error = quoted if kind == "searxng" else {"msg": quoted, "root_cause": [{"reason": quoted}]}
    pages = "/ /c/out/?q=a /c/out/manage/source/ /c/out/manage/settings/ /c/kept/manage/ "
    pages += "/api/collections /api/collections/out/search?q=a /api/collections/kept/jobs "
    pages += f"/admin/searchui/collection/{server.collection.pk}/change/"
    for server.always in (refusal(error, message=quoted), Canned(500, quoted.encode())):
        shown += [admin_client.get(page).text for page in pages.split()]
    everything = " ".join([*shown, caplog.text])
    assert kind == "pubmed" or "Bad: api_key=…" in everything
    assert not [secret for secret in ("sesame", "hunter", basic) if secret in everything]
