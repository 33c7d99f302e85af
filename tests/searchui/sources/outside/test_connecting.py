import re

import pytest
from django.urls import get_resolver

from searchui.errors import UserError
from searchui.models import Collection
from searchui.models.connections import Connection
from searchui.sources.outside.addresses import read_address
from tests.corpus import records
from tests.stand_ins import Canned

# All others are absent.
WORKING = {
    "c/<name>/",
    "c/<name>/results.<suffix>",
    "c/<name>/opensearch.xml",
    "c/<name>/manage/",
    "c/<name>/manage/source/",
    "c/<name>/manage/keep/",
    "c/<name>/manage/settings/",
    "c/<name>/manage/delete/",
    "api/collections/<name>",
    "api/collections/<name>/search",
}


def routes(resolver=None, prefix=""):
    for each in (resolver or get_resolver()).url_patterns:
        route = prefix + str(each.pattern)
        if hasattr(each, "url_patterns"):
            yield from routes(each, route)
        elif "<name>" in route:
            yield route


def filled(route):
    return "/" + re.sub("<.*?>", "1", route.replace("<name>", "out").replace("<suffix>", "csv"))


def test_every_page_and_call_works_or_is_absent(connect, admin_client):
    connect("solr")
    statuses = {
        route: admin_client.get(filled(route), {"q": "mercury"}, follow=True).status_code
        for route in routes()
    }
    assert {route for route, status in statuses.items() if status == 200} == WORKING
    assert {*statuses.values()} <= {200, 400, 404, 405}
    for route in statuses.keys() - WORKING:
        for method in ("POST", "PUT", "PATCH", "DELETE"):
            for body in ("{}", '[{"id": "1", "text": "A text."}]', '{"kind": "update"}'):
                response = admin_client.generic(method, filled(route), body, "application/json")
                assert response.status_code in (400, 404, 405), (method, route)
    collection = Collection.objects.get()
    assert collection.is_outside
    assert not collection.jobs.exists()


def test_no_page_links_to_what_is_absent(connect, admin_client):
    connect("pubmed", rows=records(5))
    pages = ["/", "/c/out/", "/c/out/?q=mercury", "/c/out/manage/source/"]
    pages += ["/c/out/manage/settings/", "/c/out/manage/delete/"]
    links = {}
    for page in pages:
        text = admin_client.get(page).text.replace("&amp;", "&")
        for link in re.findall(r'(?:href|action|hx-get)="(/c/[^"#]*)', text):
            links.setdefault(re.sub("=[^&]*", "", link), link)
    assert len(links) > 15
    for link in links.values():
        assert admin_client.get(link, follow=True).status_code == 200, link


def test_access_is_that_of_any_collection(stand_in, command, client, reader):
    server = stand_in("solr")
    command("connect", "out", "solr", server.url)
    server.asked.clear()
    client.force_login(reader)
    for route in WORKING:
        assert client.get(filled(route), {"q": "mercury"}).status_code in (403, 404)
    assert not server.asked


def test_settings_and_deleting(connect, admin_client):
    connect("pubmed")
    data = {"name": "out", "access": "users", "language": "de", "shown_fields": "authors"}
    assert admin_client.post("/c/out/manage/settings/", data).status_code == 302
    described = admin_client.get("/api/collections/out").json()
    assert described["source"] == {"kind": "pubmed", "host": "127.0.0.1"}
    assert (described["language"], described["settings"]["model"]) == ("de", "")
    assert "Writer0, A" in admin_client.get("/c/out/?q=mercury").text
    assert admin_client.delete("/api/collections/out").status_code == 204
    assert not Connection.objects.exists()


def test_columns_are_guessed_and_corrections_stay(connect, command, search):
    rows = [row | {"embedding": [0.5] * 64, "salary": 9} for row in records(10)]
    server = connect("opensearch", rows=rows)
    assert "--id '_id' --title 'headline' --text 'story' --url 'link' --date 'published'" in (
        server.said
    )
    assert search("comet").json()["results"][0]["fields"].keys() == {
        *("ref", "subject", "pages", "salary")
    }
    command("connect", "out", "opensearch", server.url, "--title=subject", "--leave-out=salary")
    command("connect", "out", "elasticsearch", server.url, "--url=")
    first = search("comet").json()["results"][0]
    assert (first["title"], first["url"]) == ("astronomy", "")
    assert first["fields"].keys() == {"ref", "headline", "link", "pages"}
    with pytest.raises(UserError, match="no column “nope”"):
        command("connect", "out", "opensearch", server.url, "--title=nope")


def test_html_in_an_index_is_read_as_its_text(connect, search):
    connect("solr", rows=[row | {"text": f"<p><b>{row['text']}</b></p>"} for row in records(5)])
    assert "<" not in search("mercury").json()["results"][0]["snippet"]


def test_a_source_that_was_not_tested_is_guessed_at_each_search(connect, search):
    server = connect("opensearch", "--no-test")
    first = search("mercury").json()["results"][0]
    assert (first["id"], first["title"]) == ("30000005", server.rows[4]["title"])


def test_a_failed_test_makes_nothing(stand_in, command, mercury):
    server = stand_in("opensearch")
    with pytest.raises(UserError, match="name of an index"):
        command("connect", "out", "opensearch", server.url.removesuffix("notes"))
    with pytest.raises(UserError, match="nothing at that address"):
        command("connect", "out", "solr", server.url)
    with pytest.raises(UserError, match="kind must be one of opensearch, solr"):
        command("connect", "out", "gopher", server.url)
    with pytest.raises(UserError, match="collection of stored documents"):
        command("connect", "mercury", "opensearch", server.url)
    assert list(Collection.objects.all()) == [mercury]


@pytest.mark.parametrize(
    "text",
    [
        "host/x",
        "file:///x",
        "http://",
        "http://h:x/",
        "http://a b/",
        "http://[::1",
        "http://h/\n/",
        "http://u:hunter/2@h/x",
        "http://u:12#hunter@h/x",
        "http://h/?token=hunter",
    ],
)
def test_a_bad_address_is_not_quoted(text):
    with pytest.raises(UserError) as refusal:
        read_address(text)
    assert "hunter" not in str(refusal.value)


def test_credentials_stay_with_their_server(connect, stand_in, command):
    server, other = (
        connect("solr", address=lambda url: url.replace("//", "//a:b@")),
        stand_in("solr"),
    )
    command("connect", "out", "solr", f"{server.url}?fq=x:1")
    command("connect", "out", "solr", other.url)
    assert server.asked[0].headers["Authorization"] == "Basic YTpi"
    assert "Authorization" not in other.asked[0].headers


def test_a_superuser_connects_in_the_browser(stand_in, admin_client, search):
    server = stand_in("opensearch")
    data = {"kind": "opensearch", "name": "out", "access": "public", "key": "sesame"}
    data["address"] = server.url.replace("//", "//ada:hunter@")
    server.script = [Canned(401)]
    refused = admin_client.post("/connect/", data).text
    assert "refused this site&#x27;s credentials" in refused
    refused += admin_client.post("/connect/", data | {"address": "ada:hunter@host"}).text
    assert not re.search("hunter|sesame", refused)
    assert not Collection.objects.exists()

    page = admin_client.post("/connect/", data, follow=True).text
    assert server.rows[0]["title"] in page
    assert '<option value="headline" selected>' in page
    roles = {"columns": "", "id": "_id", "title": "subject", "text": "story", "left_out": "link"}
    assert (
        "columns are saved" in admin_client.post("/c/out/manage/source/", roles, follow=True).text
    )
    first = search("comet").json()["results"][0]
    assert (first["title"], first["url"], "link" in first["fields"]) == ("astronomy", "", False)

    roles |= {"left_out": [], "url": "link"}
    admin_client.post("/c/out/manage/source/", roles)
    assert search("comet").json()["results"][0]["url"].startswith("https://example.org/")


def test_other_staff_neither_connect_nor_see_the_address(connect, stand_in, client, staff):
    server, other = connect("solr"), stand_in("solr")
    client.force_login(staff)
    data = {"kind": "solr", "address": other.url, "name": "more", "access": "public"}
    assert client.post("/connect/", data).status_code == 403
    assert client.post("/c/out/manage/source/", data).status_code == 403
    assert server.url not in client.get("/c/out/manage/source/").text
    assert not other.asked
