import csv
import io
import json
import re
from html import unescape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import clustering
from searchui.services import collections, indexing, loading
from searchui.services.search import Answer, Question
from tests.corpus import records

PAGE = "/c/mercury/"


def shown(client, **parameters):
    """Return the ids of all the results that a state leaves, in order."""
    return [row["id"] for row in client.get(f"{PAGE}results.json", parameters).json()]


def text_of(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


@pytest.fixture
def meanings(mercury):
    """The label of each meaning's category."""
    answer = Answer(mercury, Question("mercury"))
    return {
        answer.results(category.documents[:1])[0].fields["subject"]: category.labels[0]
        for category in answer.categories
    }


def ids_of(*subjects):
    mentions = (row for row in records() if "Mercury" in row["text"])
    return {row["id"] for row in mentions if row["subject"] in subjects}


def test_each_meaning_is_one_category(client, meanings):
    assert len(meanings) == 4
    for subject, label in meanings.items():
        assert set(shown(client, q="mercury", cat=label)) == ids_of(subject)


def test_several_can_be_chosen_and_one_left_out(client, meanings):
    both = [meanings["music"], meanings["chemistry"]]
    assert set(shown(client, q="mercury", cat=both)) == ids_of("music", "chemistry")
    assert set(shown(client, q="mercury", **{"not": both})) == ids_of("astronomy", "mythology")


def test_a_category_that_is_gone_shows_everything_with_a_notice(client, mercury):
    page = text_of(client.get(PAGE, {"q": "mercury", "cat": "Dinosaurs"}))
    assert "no category “Dinosaurs” any more, so all are shown" in page
    assert len(shown(client, q="mercury", cat="Dinosaurs")) == 180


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


def test_a_step_inside_keeps_results_with_any_of_its_phrases(client, mercury):
    wanted = {
        row["id"]
        for row in records()
        if "Mercury" in row["text"] and re.search("rock band|comet", row["title"] + row["text"])
    }
    assert set(shown(client, q="mercury", **{"in": "rock band|comet"})) == wanted


def test_results_show_the_fields_that_the_admin_picks(client, mercury):
    assert "<span>astronomy</span>" not in client.get(PAGE, {"q": "comet"}).text
    collections.update(mercury, shown_fields=["subject"])
    assert "<span>astronomy</span>" in client.get(PAGE, {"q": "comet"}).text


def test_a_banned_label_is_gone_on_the_next_search(mercury, meanings):
    collections.update(mercury, banned_labels=meanings["music"])
    labels = [category.labels[0] for category in Answer(mercury, Question("mercury")).categories]
    assert len(labels) == 4
    assert meanings["music"] not in labels


def test_choosing_and_paging_do_not_categorise_again(client, mercury, meanings, monkeypatch):
    monkeypatch.delattr(clustering, "cluster")
    for state in ({"page": 2}, {"cat": meanings["music"]}, {"view": "map"}):
        assert client.get(PAGE, {"q": "mercury", **state}).status_code == 200


def test_a_deleted_document_is_gone_before_the_index_knows(client, mercury):
    before = client.get("/api/collections/mercury/search?q=mercury").json()["results"]
    loading.delete_documents(mercury, [before[0]["key"]])
    after = client.get("/api/collections/mercury/search?q=mercury").json()
    assert [row["id"] for row in after["results"]] == [row["id"] for row in before[1:]]
    for category in after["clusters"]:
        assert len({after["results"][at]["fields"]["subject"] for at in category["documents"]}) == 1


def test_the_document_page_marks_matches_and_lists_similar_documents(client, mercury):
    document = mercury.documents.get(record_id="music-1")
    page = client.get(document.get_absolute_url(), {"q": "mercury"})
    assert "<mark>Mercury</mark>" in page.text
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
) | st.sampled_from(["mercury", "(other)", "date=2020", "pages=x", "|", '"', "\0", "*", "a b", "é"])
NAMES = "q in narrower f sort limit grain similarity algorithm paper cat not order view page why"


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(NAMES.split()), VALUES | st.text(max_size=6), max_size=3))
def test_any_address_gives_a_page_or_a_plain_message(client, mercury, parameters):
    response = client.get(PAGE, parameters)
    assert response.status_code == 200 or 'id="problem"' in response.text
    assert response.status_code in (200, 400)
