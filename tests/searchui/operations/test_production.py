"""A site behind a TLS proxy, under a path prefix, set up as docs/deployment.md says."""

import html
import re
import signal
from urllib.parse import urldefrag, urljoin, urlsplit

import psutil
import pytest

from tests.corpus import records
from tests.running import PASSWORD, Site, wait_for
from tests.visitor import Visitor

ORIGIN, PREFIX = "https://search.example.org", "/team/grove"
PUBLIC = ORIGIN + PREFIX
LINK = re.compile(r'\b(href|src|action|formaction|hx-get|hx-post|data-url|template)="([^"]*)"')
PAGES_OF_A_KIND = 3


class Proxied(Visitor):
    """Asks for public addresses, and passes them to the site as a proxy would."""

    def __init__(self, site, strip_prefix=False):
        super().__init__(site)
        self.dropped = PUBLIC if strip_prefix else ORIGIN
        self.headers.update({"Origin": ORIGIN, "Host": urlsplit(ORIGIN).netloc})
        self.headers["X-Forwarded-Proto"] = "https"

    def send(self, request, **options):
        public = request.url
        assert public.startswith(PUBLIC)
        passed_on = request.copy()
        passed_on.url = self.site.url + public.removeprefix(self.dropped)
        response = super().send(passed_on, **{**options, "allow_redirects": False})
        response.url, response.request = public, request
        if response.is_redirect and options.get("allow_redirects"):
            return self.get(urljoin(public, response.headers["Location"]))
        return response


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    behind = {"TERMGROVE_URL": PUBLIC, "TERMGROVE_PROXIES": "1"}
    # Following every link is faster than any reader may be.
    site = Site(tmp_path_factory.mktemp("production"), TERMGROVE_RATE_LIMIT="0", **behind)
    site.load("mercury", records())
    with site.serving("--processes", 1):
        Proxied(site).become_admin(site.setup_link())
        yield site


def signed_in(site, **options):
    admin = Proxied(site, **options)
    form = admin.get(f"{PUBLIC}/c/mercury/manage/")
    assert form.url == f"{PUBLIC}/sign-in/?next={PREFIX}/c/mercury/manage/"
    page = admin.post(form.url, data={"username": "admin", "password": PASSWORD})
    assert (page.status_code, page.url) == (200, f"{PUBLIC}/c/mercury/manage/")
    return admin


def kind_of(address):
    parts = urlsplit(address)
    path = parts.path if "/static/" in parts.path else re.sub(r"\d+|(?<=/terms/).+", "", parts.path)
    return path, frozenset(re.findall(r"(\w+)=", parts.query)[-2:])


def test_every_link_stays_under_the_prefix_and_answers(site):
    admin = signed_in(site)
    starts = ("/", "/c/mercury/?q=mercury", "/c/mercury", "/api", "/admin", "/missing/")
    waiting, seen, kinds = [("href", PUBLIC + start) for start in starts], set(), []
    while waiting:
        attribute, address = link = waiting.pop(0)
        if link in seen or kinds.count((attribute, kind_of(address))) >= PAGES_OF_A_KIND:
            continue
        seen.add(link)
        kinds.append((attribute, kind_of(address)))
        headers = {"HX-Request": "true"} if attribute.startswith("hx-") else {}
        response = admin.get(address, headers=headers)
        allowed = {404} if "missing" in address else {200, 405} if "action" in attribute else {200}
        assert response.status_code in allowed, address
        if re.search("html|xml", response.headers["Content-Type"]):
            for name, value in LINK.findall(response.text):
                found = urldefrag(urljoin(response.url, html.unescape(value))).url
                if urlsplit(found).hostname not in ("example.org", "www.djangoproject.com"):
                    waiting.append((name, found))

    visited = " ".join(f"{attribute}={address}" for attribute, address in seen)
    for part in ("hx-get=", "termgrove.css", "htmx", "swagger-ui", "openapi.json", "/admin/auth/"):
        assert part in visited
    assert "Traceback" not in site.log.read_text()


@pytest.mark.parametrize("strip_prefix", [False, True])
def test_the_proxy_may_keep_or_strip_the_prefix(site, strip_prefix):
    admin = signed_in(site, strip_prefix=strip_prefix)
    assert admin.get(f"{PUBLIC}/static/termgrove.css").ok
    assert admin.get(PUBLIC).ok
    assert admin.json(f"{PUBLIC}/api/collections/mercury/search?q=mercury")["total"] == 180
    described = admin.json(f"{PUBLIC}/api/openapi.json")
    assert f"{PREFIX}/api/collections" in described["paths"]


def test_nothing_travels_without_tls(site):
    admin = signed_in(site)
    assert {(cookie.secure, cookie.path) for cookie in admin.cookies} == {(True, f"{PREFIX}/")}
    assert "max-age" in admin.get(f"{PUBLIC}/").headers["Strict-Transport-Security"]
    plain = admin.get(f"{PUBLIC}/c/", headers={"X-Forwarded-Proto": "http"}, allow_redirects=False)
    assert (plain.status_code, plain.headers["Location"]) == (301, f"{PUBLIC}/c/")
    assert admin.get(f"{PUBLIC}/", headers={"Host": "other.example.org"}).status_code == 400


def test_the_deployment_checks_pass(site):
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


@pytest.mark.parametrize("whole_group", [False, True])
def test_a_stop_is_clean(tmp_path, whole_group):
    """Init systems signal the first process, or all of them."""
    site = Site(tmp_path)
    with site.serving("--processes", 1):
        family = psutil.Process(site.server.pid).children(recursive=True)
        for process in [site.server, *(family if whole_group else [])]:
            process.send_signal(signal.SIGTERM)
        assert site.server.wait(60) == 0
    wait_for(lambda: not any(map(is_alive, family)))
    said = [line for line in site.log.read_text().splitlines() if "compiling" not in line]
    assert len(said) == 2  # its address, and the link for the admin


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
