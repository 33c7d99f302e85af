import gzip
import json

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from clustering import MAX_WORDS
from searchui.accounts import tokens
from searchui.api.carrot2.parameters import ALGORITHMS
from searchui.models.tokens import Token
from tests.searchui.api.calls import client_of, send

CLUSTER = "/service/cluster"
LINGO = {"language": "English", "algorithm": "Lingo"}


@pytest.fixture
def clusters(client, results):
    def call(algorithm="Lingo", **parameters):
        body = {**LINGO, "algorithm": algorithm, "parameters": parameters, "documents": results}
        response = send(client, CLUSTER, body)
        assert response.status_code == 200, response.json()
        return response.json()["clusters"]

    return call


def labels(clusters):
    return [label for cluster in clusters for label in cluster["labels"]]


def test_the_list_has_carrot2s_algorithms_languages_and_templates(client):
    response = client.get("/service/list")
    assert response["Content-Type"] == "application/json; charset=UTF-8"
    offer = response.json()
    assert list(offer["algorithms"]) == ["Bisecting K-Means", "Lingo", "STC"]
    shipped = """Arabic Armenian Brazilian Bulgarian Croatian Czech Danish Dutch English Estonian
        Finnish French Galician German Greek Hindi Hungarian Indonesian Irish Italian Latvian
        Lithuanian Norwegian Polish Portuguese Romanian Russian Spanish Swedish Thai Turkish"""
    assert all(set(shipped.split()) <= set(names) for names in offer["algorithms"].values())
    assert list(offer["templates"]) == ["frontend-default", "lingo", "stc", "bkmeans"]
    assert offer["templates"]["stc"] == {"language": "English", "algorithm": "STC"}


@pytest.mark.parametrize(
    ("algorithm", "most"), [("Lingo", 1), ("STC", 3), ("Bisecting K-Means", 3)]
)
def test_each_algorithm_finds_the_meanings_in_carrot2s_form(clusters, algorithm, most):
    found = clusters(algorithm, queryHint="mercury")
    for cluster in found:
        assert cluster.keys() == {"labels", "documents", "clusters", "score"}
        assert 1 <= len(cluster["labels"]) <= most
        assert cluster["clusters"] == []
    # The results take the four meanings in turn.
    meanings = [{position % 4 for position in cluster["documents"]} for cluster in found]
    assert {frozenset(meaning) for meaning in meanings} == {frozenset([n]) for n in range(4)}
    sizes = [len(cluster["documents"]) for cluster in found]
    assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize(
    ("algorithm", "key"),
    [
        ("Lingo", "desiredClusterCount"),
        ("STC", "maxClusters"),
        ("Bisecting K-Means", "clusterCount"),
    ],
)
def test_a_small_count_gives_fewer_clusters(clusters, algorithm, key):
    assert len(clusters(algorithm, **{key: 2.0})) == 2 < len(clusters(algorithm))


def test_lingos_count_is_a_factor(clusters):
    counts = {wish: len(clusters(desiredClusterCount=wish)) for wish in (10, 29, 30, 31, 50, 100)}
    assert counts[10] <= counts[29] == len(clusters()) == counts[31] < counts[50] <= counts[100]


def test_the_count_of_k_means_is_met(clusters):
    for count in (3, 4, 5, 6):
        assert len(clusters("Bisecting K-Means", clusterCount=count)) == count


def test_a_wished_count_reads_no_more_of_long_documents(clusters, results):
    for result in results:
        result["title"], result["text"] = "", "and " * MAX_WORDS + result["text"]
    assert clusters("Bisecting K-Means", clusterCount=10) == clusters()


def test_the_query_hint_is_no_label(clusters):
    label = labels(clusters())[0]
    assert label not in labels(clusters(queryHint=label))


@pytest.mark.parametrize("notation", ["exact", "glob", "regexp"])
def test_label_filters_take_effect(clusters, notation):
    label = labels(clusters())[0]
    entry = {"exact": label, "glob": f"* {label.upper()}", "regexp": label[1:]}[notation]
    filtered = labels(clusters(dictionaries={"labelFilters": [{notation: [entry]}]}))
    assert filtered
    assert label not in filtered


def test_filtered_words_no_longer_drive_the_clusters(clusters):
    assert clusters(dictionaries={"wordFilters": [{"regexp": ["^[^A-Z]"]}]}) == []


def test_parameters_that_do_nothing_are_accepted(clusters):
    factory = {"@type": "KMeansMatrixFactorizationFactory", "factorizationQuality": "LOW"}
    assert clusters() == clusters(
        queryHint=None,
        scoreWeight=0,
        preprocessing={
            "@type": "CompletePreprocessingPipeline",
            "phraseDfThreshold": 1,
            "labelFilters": {"minLengthLabelFilter": {"enabled": True, "minLength": 3}},
        },
        matrixBuilder={"boostFields": ["title"], "termWeighting": {"@type": "TfTermWeighting"}},
        matrixReducer={"factorizationFactory": factory},
        dictionaries={"wordFilters": [], "labelFilters": [{"glob": ["coup*"]}]},
    )


def test_every_field_is_text_and_may_be_an_array(client, clusters, results):
    documents = [{"a": [], "title": [row["title"]], "body": [row["text"]]} for row in results]
    answer = send(client, f"{CLUSTER}?template=lingo", {"documents": documents}).json()
    assert [c["documents"] for c in answer["clusters"]] == [c["documents"] for c in clusters()]


def test_the_body_overrides_the_template(client):
    body = {"algorithm": "STC", "parameters": {"maxClusters": 3}}
    assert send(client, f"{CLUSTER}/anything?template=lingo", body).json() == {"clusters": []}


@pytest.mark.parametrize(
    "documents", [None, [], [{}], [{"t": "one"}], [{"t": "all the same"}] * 10, [{"t": "\0\ud800"}]]
)
def test_lists_with_nothing_to_find(client, documents):
    assert send(client, CLUSTER, {**LINGO, "documents": documents}).json() == {"clusters": []}


def test_comments_are_allowed_and_the_content_type_is_ignored(client):
    body = '/* a */ {"language": "English", // "b"\n "algorithm": "http://x/*y*/\\"//"}'
    for kind in ("text/json", "application/x-www-form-urlencoded", ""):
        answer = client.generic("POST", CLUSTER, body, kind).json()
        assert answer["message"] == 'Algorithm not available: http://x/*y*/"//'


@pytest.mark.parametrize(
    ("value", "on"),
    [("", True), ("=TRUE", True), ("=enabled", True), ("=1", False), ("=no", False)],
)
def test_flags(client, value, on):
    response = send(client, f"{CLUSTER}?indent{value}&serviceInfo{value}", LINGO)
    assert (b"\n" in response.content) == on
    timings = {"clusteringTimeMillis", "requestHandlingTimeMillis"} if on else set()
    assert response.json().get("serviceInfo", {}).keys() == timings


UNPARSED = "Could not parse request body."


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", UNPARSED),
        ("{", UNPARSED),
        pytest.param("[" * 100_000, UNPARSED, id="nested"),
        (b"\xff\xff\xff", UNPARSED),
        ([], UNPARSED),
        ({"query": "x"}, UNPARSED),
        *[
            ({"documents": [bad]}, UNPARSED)
            for bad in ("x", {"id": 1}, {"title": None}, {"a": [1]})
        ],
        ({"documents": [{"title": {"a": "b"}}]}, UNPARSED),
        ({}, "Algorithm must not be empty."),
        ({"algorithm": "lingo"}, "Algorithm not available: lingo"),
        ({"algorithm": "STC"}, "Clustering language must not be empty."),
        ({"algorithm": "STC", "language": "en"}, "Language not available: en"),
        *[
            ({"algorithm": "Lingo", "parameters": parameters}, message)
            for parameters, message in [
                ({"maxClusters": 3}, "Unrecognized extra attributes with keys: maxClusters"),
                ({"preprocessing": {"x": 1}}, "Unrecognized extra attributes with keys: x"),
                ({"desiredClusterCount": 1}, "Value must be >= 2: 1"),
                ({"scoreWeight": 1.5}, "Value must be <= 1: 1.5"),
                ({"scoreWeight": True}, "Value at key 'scoreWeight' should be a number."),
                ({"queryHint": 1}, "Value at key 'queryHint' should be a string."),
                *[
                    (
                        {"desiredClusterCount": count},
                        "Value at key 'desiredClusterCount' should be an integer.",
                    )
                    for count in ("5", 5.5)
                ],
            ]
        ],
    ],
)
def test_errors_have_carrot2s_messages_in_its_order(client, body, message):
    response = send(client, CLUSTER, body)
    assert response.status_code == 400
    assert (response.json()["type"], response.json()["message"]) == ("BAD_REQUEST", message)


ANYTHING = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)


def shaped_like(rule):
    """Parameters with the right keys, and mostly the right kind of value."""
    if isinstance(rule, dict):
        right = st.fixed_dictionaries({}, optional={k: shaped_like(r) for k, r in rule.items()})
    elif isinstance(rule, list):
        right = st.lists(shaped_like(rule[0]), max_size=2)
    else:
        right = st.text(max_size=5) if rule is str else st.integers(0, 9)
    return right | ANYTHING


@given(st.data(), st.sampled_from(list(ALGORITHMS)), st.lists(st.text("ab c.\0é"), max_size=6))
def test_no_parameters_cause_a_server_error(data, algorithm, texts):
    rules = ALGORITHMS[algorithm].rules
    key = data.draw(st.sampled_from(list(rules)))
    body = {**LINGO, "algorithm": algorithm, "documents": [{"text": text} for text in texts]}
    body["parameters"] = {key: data.draw(shaped_like(rules[key]))}
    assert send(Client(), CLUSTER, body).status_code in (200, 400)


def test_the_template_is_checked_first(client):
    answer = send(client, f"{CLUSTER}?template=lingo%3F%26other%3D1", "{").json()
    assert answer["message"] == "Template not available: lingo?&other=1"


def test_an_error_names_its_field(client):
    parameters = {"dictionaries": {"labelFilters": [{"regexp": ["("]}]}}
    response = send(client, CLUSTER, {**LINGO, "parameters": parameters})
    assert (response.status_code, response.json()["exception"]) == (400, "parameters.dictionaries")


def test_every_answer_allows_other_origins(client):
    calls = [client.options(CLUSTER), client.get(CLUSTER), client.post("/service/list/")]
    calls += [send(client, CLUSTER, LINGO), send(client, CLUSTER, "{")]
    assert [response.status_code for response in calls] == [200, 405, 405, 200, 400]
    for response in calls:
        assert response["Access-Control-Allow-Origin"] == "*"
        assert response["Access-Control-Allow-Methods"] == "GET, POST"
        assert "Content-Type" in response["Access-Control-Allow-Headers"]


def test_larger_answers_are_compressed_on_request(client):
    accept = {"headers": {"Accept-Encoding": "gzip"}}
    packed = client.get("/service/list", **accept).content
    assert json.loads(gzip.decompress(packed)) == client.get("/service/list").json()
    assert send(client, CLUSTER, LINGO, **accept).json() == {"clusters": []}


def test_limits_on_size(client, settings):
    assert send(client, CLUSTER, {**LINGO, "documents": [{}] * 50_001}).status_code == 413
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 30
    response = send(client, CLUSTER, LINGO)
    assert response.status_code == 413
    assert response.json()["message"] == "A request may have at most 30 bytes."


def test_a_site_that_others_can_reach_needs_a_token(client, reader, settings):
    assert client.get("/service/list", REMOTE_ADDR="192.0.2.1").status_code == 401
    settings.LOCAL_ONLY = False
    client.force_login(reader)
    assert client.get("/service/list").status_code == 401
    assert send(client, CLUSTER, LINGO).status_code == 401
    assert client.options(CLUSTER).status_code == 200
    for scope in Token.Scope:
        assert send(client_of(reader, scope), CLUSTER, LINGO).status_code == 200


def test_only_a_live_carrot2_token_works_in_the_path(client, reader, settings):
    settings.LOCAL_ONLY = False
    narrow, full = tokens.create(reader, "a", "carrot2"), tokens.create(reader, "b")
    assert send(client, f"/t/{narrow}{CLUSTER}", LINGO).status_code == 200
    assert client.get(f"/t/{narrow}/service/list").status_code == 200
    assert client.get(f"/t/{full}/service/list").status_code == 403
    reader.tokens.all().delete()
    assert client.get(f"/t/{narrow}/service/list").status_code == 401
