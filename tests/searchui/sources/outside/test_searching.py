import csv
import html
import io
import json
import re

import pytest

from searchui.errors import UserError
from searchui.models import Collection
from searchui.sources.outside import source
from searchui.sources.outside.client import READER
from searchui.sources.outside.columns import read_records
from searchui.sources.outside.pubmed import PubMed
from tests.corpus import records
from tests.stand_ins import FIRST_NUMBER, Canned, article, refusal


def test_results_come_in_the_sources_order_with_categories(connect, search, kind):
    rows = records(100)
    connect(kind, rows=rows)
    found = search("mercury", limit=220).json()

    wanted = [row for row in rows if "Mercury" in row["text"]]
    assert found["total"] == (220 if kind == "searxng" else 300)
    listed = [(each["title"], each["date"]) for each in found["results"]]
    assert listed == [(row["title"], row["date"]) for row in wanted[:220]]
    assert len({each["id"] for each in found["results"]}) == 220
    first = found["results"][0]
    assert first["snippet"].startswith(wanted[0]["text"][:100])
    assert first["url"].startswith("https://pubmed." if kind == "pubmed" else wanted[0]["url"])
    assert len(found["clusters"]) >= 4
    for category in found["clusters"]:
        assert len({wanted[at]["subject"] for at in category["documents"]}) == 1


@pytest.mark.parametrize("kind", ["opensearch", "solr"])
def test_an_engine_is_paged_and_lists_everything_for_no_query(connect, search, kind):
    server = connect(kind, rows=records(100))
    found = search("", limit=1000).json()
    assert (found["total"], len(found["results"]), len(server.asked)) == (400, 400, 2)
    assert found["results"][0]["fields"].keys() >= {"subject", "pages"}
    assert "_version_" not in found["results"][0]["fields"]


def test_no_matches(connect, search, client, kind):
    connect(kind)
    assert search("zebra").json() == {"total": 0, "partial": False, "results": [], "clusters": []}
    assert "Nothing matches" in client.get("/c/out/?q=zebra").text


def test_a_service_is_not_asked_for_nothing(connect, search, client):
    server = connect("pubmed")
    assert search(" ").json()["total"] == 0
    assert "Your query is sent to PubMed at 127.0.0.1." in client.get("/c/out/").text
    assert not server.asked


def test_choosing_digging_and_exports_share_one_reply(connect, client, search):
    server = connect("solr")
    page = client.get("/c/out/?q=mercury").text
    chosen = html.unescape(re.search(r'id="open-[^"]*" class="name" href="([^"]+)', page)[1])
    dug = html.unescape(re.search(r'id="dig"[^>]* href="([^"]+)', client.get(chosen).text)[1])
    size = len(search("mercury").json()["clusters"][0]["documents"])

    assert re.search(rf'id="summary"[^<]*\b{size} results', client.get(dug).text)
    assert "<svg" in client.get(f"{chosen}&view=map").text
    exported = client.get(chosen.replace("/?", "/results.csv?")).content.decode("utf-8-sig")
    assert len(list(csv.DictReader(io.StringIO(exported)))) == size
    why = html.unescape(re.search(r'id="why-\d+" href="([^"#]+)', page)[1])
    assert "it shares" in client.get(why).text.lower()
    assert len(server.asked) == 1


def test_a_choice_survives_a_longer_list(connect, client, search):
    connect("opensearch")
    label = search("mercury", limit=60).json()["clusters"][0]["labels"][0]
    page = client.get("/c/out/", {"q": "mercury", "cat": label, "was.limit": 60, "limit": 200})
    assert int(re.search(r"(\d+) chosen from", page.text)[1]) > 15


def test_replies_are_cached_briefly(connect, search, monkeypatch):
    server = connect("solr")
    monkeypatch.setattr(source, "CACHE_SECONDS", 0)
    assert search("mercury").json()["total"] == 180
    server.rows = records(8)
    assert search("mercury").json()["total"] == 24


def test_the_best_matches_sort_by_date(connect, search):
    connect("openalex")
    best, newest = (search("mercury", limit=30, sort=s).json() for s in ("relevance", "newest"))
    dates = [each["date"] for each in best["results"]]
    assert [each["date"] for each in newest["results"]] == sorted(dates, reverse=True)


@pytest.mark.parametrize(
    "asked", [{"filter": "subject:music"}, {"within": "piano"}, {"sort": "highest:pages"}]
)
def test_what_a_source_cannot_do_is_refused(connect, search, asked):
    server = connect("solr")
    response = search("mercury", **asked)
    assert (response.status_code, server.asked) == (400, [])
    assert "elsewhere" in response.json()["message"]


def test_a_query_is_only_ever_a_value(connect, search, kind):
    server = connect(kind)
    search("mercury")
    plain = server.asked[0]
    server.asked.clear()
    query = 'mercury"}},"size":1}&rows=1&db=x#/../é,a:b ${q}\r\nHost: x'
    assert search(query).status_code == 200

    odd = server.asked[0]
    assert odd.path == plain.path
    shape = json.dumps([plain.parameters, plain.document | {"timeout": 0} if plain.document else 0])
    sent = [odd.parameters, odd.document | {"timeout": 0} if odd.document else 0]
    assert json.dumps(sent) == shape.replace('"mercury"', json.dumps(query))


def test_a_query_cannot_choose_solrs_parser(connect, search):
    server = connect("solr", address=lambda url: f"{url}/select?defType=lucene&fq=a:1&fq=b:2")
    search("{!lucene}mercury")
    sent = server.asked[0].parameters
    assert "{!" not in sent["q"]
    assert (sent["defType"], sent["expandMacros"], sent["fq"]) == ("edismax", "false", "b:2")
    assert sent["qf"] == "headline story"


def test_a_long_query_goes_in_the_body(connect, search):
    server = connect("pubmed")
    assert search("mercury[tiab] " * 400).json()["total"] == 180
    assert server.asked[0].method == "POST"
    assert search("mercury " * 1001).status_code == 400


def test_syntax_is_not_marked_or_taken_for_the_subject(connect):
    connect("opensearch")
    question = source.Question(
        'title:(Venus OR "solar system") NOT zinc -tin 2019:2021[dp] orbit~2'
    )
    found = source.OutsideSource(Collection.objects.get()).search(question)
    assert found.words == ["Venus", "solar", "system", "2021", "orbit"]


def test_opensearch_reads_bad_syntax_as_text(connect, search):
    server = connect("opensearch")
    server.script = [refusal({"root_cause": [{"reason": "Failed to parse query"}]})]
    assert search('mercury "').json()["total"] == 180
    assert list(server.asked[1].document["query"]) == ["simple_query_string"]


def test_searxng_is_not_asked_to_leave_for_another_site(connect, search):
    server = connect("searxng")
    assert (search("!!g mercury").status_code, server.asked) == (400, [])


def test_text_stays_text_and_links_are_http(connect, client, search, kind):
    rows = records(5)
    rows[4] |= {"title": "<script>alert(1)</script>", "url": "javascript:alert(1)"}
    rows[4]["text"] += " <img src=x onerror=alert(1)>"
    rows[5]["title"] = "=1+1"
    connect(kind, rows=rows)
    page = client.get("/c/out/?q=mercury").text
    assert "&lt;script&gt;alert(1)" in page
    assert not re.search('<script>alert|<img src=x|href="javascript|href=""', page)
    assert all(re.match("https://|$", each["url"]) for each in search("mercury").json()["results"])
    assert "'=1+1" in client.get("/c/out/results.csv?q=mercury").text


def test_an_odd_row_costs_no_other(connect, search):
    rows = records(5)
    server = connect("opensearch", rows=rows)
    rows[4] |= {"date": "01/02/2024", "pages": {"a": [None, {"b": 1}]}, "title": "a\ud800\0b"}
    rows[5] = {"text": "Mercury alone"}
    assert len(search("mercury").json()["results"]) == 12
    assert len(server.asked) == 1


def test_ids_that_two_indexes_share(connect, search):
    server = connect("opensearch")
    hits = [{"_index": name, "_id": "1", "_source": {"headline": name}} for name in "ab"]
    server.always = Canned(body=json.dumps({"hits": {"total": 2, "hits": hits}}).encode())
    assert [each["id"] for each in search("x").json()["results"]] == ["1", "b/1"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        (
            "<AbstractText>",
            '<AbstractText Label="AIM">CO<sub>2</sub>.</AbstractText><AbstractText>',
        ),
        (
            "<PubDate>.*</PubDate>",
            "<PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate>",
        ),
        ("<Month>.*</Day>", "<Season>Spring</Season>"),
        ("<Month>.*</Day>", "<Month>Mar</Month>"),
        ("<Abstract>.*</Abstract>", ""),
        ("<LastName>Writer0.*?</Initials>", "<CollectiveName>A Group</CollectiveName>"),
        ("<Reference>", "<ReferenceList></ReferenceList><Reference>"),
    ],
)
def test_a_listed_article_reads_as_a_kept_one(connect, old, new):
    server = connect("pubmed", "--no-test")
    body = re.sub(old, new, article(FIRST_NUMBER, server.rows[0]), count=1)
    connection, found = server.collection.connection, []
    for whole in (False, True):
        server.script = [None, Canned(body=f"<PubmedArticleSet>{body}</PubmedArticleSet>".encode())]
        with PubMed(connection, READER, whole) as service:
            [record] = read_records(connection, next(service.pages("venus", 1)).rows, "")
        fields = map(record.fields.get, ("authors", "journal", "doi"))
        found.append([record.id, record.title, record.text, record.url, record.date, *fields])
    assert found[0] == found[1]
    assert found[0][4].year in (1998, 2018)


def test_word_lists_apply(connect, search):
    collection = connect("solr").collection
    label = search("mercury").json()["clusters"][0]["labels"][0]
    collection.banned_labels = label
    collection.save()
    assert label not in [each["labels"][0] for each in search("mercury").json()["clusters"]]


def test_commands_work_or_say_why_not(connect, command, tmp_path):
    connect("pubmed")
    assert command("search", "out", "mercury").startswith("The top 180 of 180 results.")
    (file := tmp_path / "a.txt").write_text("Some text.")
    for arguments in (["load", file], ["export", tmp_path / "a.csv"], ["topics"], ["reindex"]):
        with pytest.raises(UserError, match="come from elsewhere"):
            command(arguments[0], "out", *map(str, arguments[1:]))
    assert not Collection.objects.get().jobs.exists()
