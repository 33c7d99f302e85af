import csv
import io
import json
import re
import zlib
from html import unescape
from urllib.parse import urlencode

import pytest
from django.http import QueryDict
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import clustering
from searchui import terms
from searchui.derived import indexing
from searchui.loading import collections, storing
from searchui.search import answers
from searchui.sources import retrieval
from searchui.views.state import CONTROLS, State
from tests.corpus import records
from tests.searchui.search.pages import PAGE, ask, ids_at, ids_of, link, shown, text_of


def test_each_meaning_is_one_category(client, meanings):
    assert len(meanings) == 4
    for subject, label in meanings.items():
        assert set(shown(client, q="mercury", cat=label)) == ids_of(subject)


def test_several_can_be_chosen_and_one_left_out(client, meanings):
    both = [meanings["music"], meanings["chemistry"]]
    assert set(shown(client, q="mercury", cat=both)) == ids_of("music", "chemistry")
    assert set(shown(client, q="mercury", **{"not": both})) == ids_of("astronomy", "mythology")


@pytest.mark.parametrize("name", ["cat", "not", "in.cat", "in.in.cat"])
def test_a_category_that_is_gone_shows_everything_but_is_not_exported(client, mercury, name):
    state = {"q": "mercury", name: "Dinosaurs"}
    page = client.get(PAGE, state)
    assert "no category “Dinosaurs” any more, so all are shown" in text_of(page)
    assert len(client.get(link(page, r"results\.json")).json()) == 180
    refusal = client.get(f"{PAGE}results.csv", state)
    assert refusal.status_code == 400
    assert "no category “Dinosaurs”" in refusal.text


def test_the_latest_click_wins_between_choosing_and_leaving_out(client, meanings):
    label = meanings["music"]
    page = client.get(PAGE, {"q": "mercury", "not": label, "view": "map"})
    tile = link(page, f'id="tile-{zlib.crc32(label.encode()):x}"')
    assert ids_at(client, tile) == ids_of("music")
    assert State("", QueryDict("not=a&not=ab")).choose("a/b") == "?not=ab&cat=a%2Fb"
    assert State("", QueryDict("cat=a/b&cat=ab")).leave_out("a") == "?cat=ab&not=a"


def test_a_new_query_keeps_the_filters_and_fewer_stays_fewer(client, mercury):
    fewer = link(client.get(PAGE, {"f": "date=2020"}), 'id="fewer"')
    state = State("", QueryDict(fewer.partition("?")[2]))
    after = State("", QueryDict(state.link(q="mercury")[1:])).question()
    assert state.question().options.granularity == 1
    assert (after.options.granularity, after.filters) == (-1, {"date": ["2020"]})


def test_the_page_says_how_much_is_categorised(client, mercury):
    assert "the top 100 of 180 results" in text_of(client.get(PAGE, {"q": "mercury", "limit": 100}))
    assert "a sample of 100 of 240 documents" in text_of(client.get(PAGE, {"limit": 100}))


def test_partial_matches_and_misspellings_are_pointed_out(client, mercury):
    assert "partial matches" in client.get(PAGE, {"q": "telescope guitar oracle"}).text
    assert "partial matches" not in client.get(PAGE, {"q": "telescope"}).text
    assert "Did you mean telescope ?" in text_of(client.get(PAGE, {"q": "telescpoe"}))


def test_filters_and_dates(client, mercury, meanings):
    assert set(shown(client, q="mercury", f="subject=music")) == ids_of("music")
    dates = {row["id"]: row["date"] for row in records()}
    for state in ({"sort": "newest"}, {"cat": meanings["music"], "order": "newest"}):
        found = [dates[id_] for id_ in shown(client, q="mercury", **state)]
        assert found == sorted(found, reverse=True)
        assert len(set(found)) > 10


def dig(client, **state):
    return link(client.get(PAGE, state), 'id="dig"')


def test_digging_in_keeps_the_members_and_reaches_further_ones(client, mercury):
    subjects = {row["id"]: row["subject"] for row in records()}
    for category in ask(mercury, limit=80).categories:
        state = {"q": "mercury", "limit": 80, "cat": category.labels[0]}
        members, inside = set(shown(client, **state)), dig(client, **state)
        assert members < ids_at(client, inside)
        assert len({subjects[id_] for id_ in ids_at(client, inside)}) == 1
        # The controls inside leave the outer categories as they were.
        assert ids_at(client, f"{inside}&grain=2&similarity=cos") == ids_at(client, inside)


def test_digging_in_twice_and_without_a_subcategory(client, mercury, meanings):
    answer = ask(mercury)
    category = next(category for category in answer.categories if category.clusters)
    label = category.labels[0]
    state = {"q": "mercury", "cat": label, "not": f"{label}/{category.clusters[0].labels[0]}"}
    inside = dig(client, **state)
    assert ids_at(client, inside) == set(shown(client, **state))

    chosen = link(client.get(inside), 'id="open-')
    deeper = link(client.get(chosen), 'id="dig"')
    assert ids_at(client, deeper) == ids_at(client, chosen) < ids_at(client, inside)
    trail = re.search(r'(?s)class="trail".*?</ol>', client.get(deeper).text)[0]
    steps = re.findall('href="(.*?)"', unescape(trail))
    assert [ids_at(client, step) for step in steps] == [ids_at(client, a) for a in (inside, chosen)]
    assert "dig in 10 times" in client.get(PAGE, {"in." * 11 + "cat": "a"}).text


def test_a_terms_count_is_what_its_click_gives(client, mercury, meanings):
    terms.build_tree(mercury)
    branch = r'href="([^"]*term=[^"]*)">[^<]*<span class="count">(\d+)'
    for state in ({"limit": 100}, {"cat": meanings["astronomy"]}, {"term": "planet"}):
        counts = re.findall(branch, unescape(client.get(PAGE, {"q": "mercury", **state}).text))
        assert counts
        for address, count in counts[:5]:
            assert len(ids_at(client, address)) == int(count)


@pytest.mark.parametrize("word_list", ["banned_labels", "stop_words"])
def test_why_here_follows_the_word_lists(mercury, word_list):
    def why():
        return answers.why(ask(mercury), members[0], members)

    members = ask(mercury).categories[0].documents
    phrase = why()[0]
    collections.update(
        mercury, **{word_list: phrase if "labels" in word_list else phrase.split()[-1]}
    )
    assert why()
    assert phrase not in why()


def test_a_document_links_back_to_the_very_page(client, meanings):
    here = f"{PAGE}?{urlencode({'q': 'mercury', 'cat': meanings['music'], 'page': 2})}"
    document = client.get(link(client.get(here), "/d/"))
    assert f'href="{here}">Results for' in unescape(document.text)


def test_titles_alone_have_similar_documents(load):
    titles = ["Spotted jaguar cubs", "Used cars", "Jaguar cubs at play", "Cars for hire"]
    collection = load([{"title": title} for title in titles])
    keys = retrieval.similar(collection, collection.documents.get(title=titles[0]), 8)
    assert [collection.documents.get(key=key).title for key in keys] == [titles[2]]


@pytest.mark.parametrize("end", ["", "?a=1", "#a@b", "/a@b"])
def test_a_link_shows_its_host(client, load, end):
    load([{"text": "zebra", "url": f"http://www.example.org{end}"}], "mercury")
    assert ">example.org</a>" in client.get(PAGE).text


def test_results_show_the_fields_that_the_admin_picks(client, mercury):
    assert "<span>astronomy</span>" not in client.get(PAGE, {"q": "comet"}).text
    collections.update(mercury, shown_fields=["subject"])
    assert "<span>astronomy</span>" in client.get(PAGE, {"q": "comet"}).text


def test_a_banned_label_is_gone_on_the_next_search(mercury, meanings):
    collections.update(mercury, banned_labels=meanings["music"])
    labels = [category.labels[0] for category in ask(mercury).categories]
    assert len(labels) == 4
    assert meanings["music"] not in labels


def test_choosing_and_paging_do_not_categorise_again(client, mercury, meanings, monkeypatch):
    monkeypatch.delattr(clustering, "cluster")
    for state in ({"page": 2}, {"cat": meanings["music"]}, {"view": "map"}):
        assert client.get(PAGE, {"q": "mercury", **state}).status_code == 200


def test_a_deleted_document_is_gone_before_the_index_knows(client, mercury):
    before = client.get("/api/collections/mercury/search?q=mercury").json()["results"]
    storing.delete_documents(mercury, [before[0]["key"]])
    after = client.get("/api/collections/mercury/search?q=mercury").json()
    assert [row["id"] for row in after["results"]] == [row["id"] for row in before[1:]]
    for category in after["clusters"]:
        assert len({after["results"][at]["fields"]["subject"] for at in category["documents"]}) == 1


def test_the_document_page_marks_matches_and_lists_similar_documents(client, mercury):
    document = mercury.documents.get(record_id="music-1")
    page = client.get(document.get_absolute_url(), {"q": "mercury"})
    assert ">Mercury</mark>" in page.text
    assert "<dt>subject</dt><dd>music</dd>" in page.text
    keys = re.findall(r'href="/c/mercury/d/(\d+)/"', page.text)
    assert {each.fields["subject"] for each in mercury.documents.filter(key__in=keys)} == {"music"}
    assert client.get(document.get_absolute_url(), {"q": "*a"}).status_code == 200
    assert client.get(f"{PAGE}d/{10**30}/").status_code == 404


def test_the_document_page_needs_no_index(client, mercury):
    indexing.drop(mercury)
    page = client.get(mercury.documents.get(record_id="music-1").get_absolute_url(), {"q": "piano"})
    assert page.status_code == 200
    assert "So is Mercury" in page.text


def test_a_browser_can_add_the_search(client, mercury):
    description = client.get(f"{PAGE}opensearch.xml").text
    assert 'template="http://testserver/c/mercury/?q={searchTerms}"' in description


HOSTILE = {"id": "=1+1", "title": "<script>alert(1)</script>", "text": "@SUM(A1) zebra\nER  - "}


def test_text_stays_text_in_pages_and_exports(client, load):
    document = load([{**HOSTILE, "<b>": "-2+3"}], "mercury").documents.get()
    query = {"q": "zebra <script>", "cat": "<script>"}
    for address in (PAGE, document.get_absolute_url()):
        assert "<script>" not in client.get(address, query).text

    def export(suffix):
        return client.get(f"{PAGE}results.{suffix}", {"q": "zebra"}).content

    (row,) = csv.DictReader(io.StringIO(export("csv").decode("utf-8-sig")))
    assert (row["id"], row["<b>"], row["snippet"][:5]) == ("'=1+1", "'-2+3", "'@SUM")
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(export("xlsx"))).get_sheet_by_index(0)
    assert dict(zip(*sheet.to_python(), strict=True))["id"] == "=1+1"
    assert re.findall(rb"^ER", export("ris"), re.MULTILINE) == [b"ER"]
    assert json.loads(export("json"))[0]["title"] == HOSTILE["title"]


VALUES = st.sampled_from(
    ["", "0", "2", "-1", "9" * 30, "on", "map", "newest", "typical", "cos", "group-average"]
) | st.sampled_from(
    ["mercury", "(other)", "date=2020", "pages=x", "highest:pages", "|", '"', "\0", "*", "a b", "é"]
)
NAMES = [*CONTROLS, "q", "f", "cat", "not", "term", "in.cat", "in.f", "in.term", "in.q"]
NAMES += ["only", "was.limit", "was.f", "all", "range", "from"]


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(NAMES), VALUES | st.text(max_size=6), max_size=3))
def test_any_address_gives_a_page_or_a_plain_message(client, mercury, parameters):
    response = client.get(PAGE, parameters)
    assert response.status_code == 200 or 'id="problem"' in response.text
    assert response.status_code in (200, 400)


def test_ris_has_the_whole_abstract(client, load):
    abstract = "The river rose. " * 100 + "Then it fell."
    load([{"id": "1", "title": "Floods", "text": abstract}], "mercury")
    assert f"AB  - {abstract}\r\n" in client.get(f"{PAGE}results.ris", {"q": "floods"}).text
