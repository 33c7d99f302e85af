import json

import pytest

import clustering
from tests.searchui.api.calls import refusal, send


def test_the_answer_is_the_librarys(client, results):
    chosen = {"granularity": 1, "max_clusters": 3, "similarity": "cos", "stop_words": ["known"]}
    body = {"documents": results, "query": "mercury", "language": "en-GB", **chosen}
    documents = [clustering.Document(**result) for result in results]
    expected = clustering.cluster(documents, "mercury", "en", clustering.Options(**chosen))
    assert len(expected) == 3
    assert send(client, "/api/cluster/", body).json()["clusters"] == [c.as_dict() for c in expected]


def test_documents_are_strings_or_search_results(client, results):
    texts = [result["text"] for result in results]
    found = [{"id": 7, "url": "https://example.org", "title": None, "snippet": t} for t in texts]
    plain, rich = (send(client, "/api/cluster", {"documents": d}).json() for d in (texts, found))
    assert plain["clusters"]
    assert plain == rich


def test_the_documented_example_gives_its_two_meanings(client):
    schema = client.get("/api/openapi.json").json()["components"]["schemas"]["ResultList"]
    found = send(client, "/api/cluster", schema["examples"][0]).json()["clusters"]
    assert sorted(sorted(cluster["documents"]) for cluster in found) == [[0, 2], [1, 3]]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ("", "body"),
        ("{", "body"),
        ("null", "body"),
        ('{"documents": [], "min_size": NaN}', "body"),
        ({}, "documents"),
        ({"documents": ["a", {"title": 1}]}, "documents.1.title"),
        ({"documents": [], "language": "xx"}, "language"),
        ({"documents": [], "algorithm": "Lingo"}, "algorithm"),
        ({"documents": [], "granularity": 3}, "granularity"),
        ({"documents": [], "granularty": 1}, "granularty"),
        ({"documents": [""] * 50_001}, "documents"),
    ],
    ids=lambda value: json.dumps(value)[:40],
)
def test_errors_name_the_field(client, body, field):
    assert refusal(send(client, "/api/cluster", body)) == (400, field)


def test_limits_on_size(client, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 5_000_000
    assert refusal(send(client, "/api/cluster", " " * 5_000_001)) == (413, "body")
    assert refusal(send(client, "/api/cluster", "[" + "[]," * 1_600_000)) == (413, "body")


def test_strangers_need_a_token_on_a_site_that_others_can_reach(client, as_reader, settings):
    settings.LOCAL_ONLY = False
    assert refusal(send(client, "/api/cluster", {"documents": []})) == (401, "Authorization")
    assert send(as_reader, "/api/cluster", {"documents": []}).status_code == 200
