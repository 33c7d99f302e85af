import pytest

from searchui.search.answers import as_json, ask
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource
from tests.corpus import records
from tests.searchui.api.calls import refusal

SEARCH = "/api/collections/mercury/search"


@pytest.fixture
def search(client, mercury):
    return lambda **asked: client.get(SEARCH, {"q": "mercury", **asked}).json()


def test_the_object_has_results_and_their_categories(client, mercury, search):
    found = search(limit=100)
    assert found == as_json(ask(StoredSource(mercury), Question("mercury", limit=100)))
    assert found == client.get(f"{SEARCH}/?q=mercury&limit=100").json()
    assert (found["total"], len(found["results"])) == (180, 100)
    assert found["results"][0].keys() >= {"id", "title", "url", "snippet", "score"}
    subjects = [
        {found["results"][position]["id"].partition("-")[0] for position in cluster["documents"]}
        for cluster in found["clusters"]
    ]
    assert len(subjects) >= 3
    assert all(len(subject) == 1 for subject in subjects)


def test_filters_and_facets(search):
    found = search(filter=["subject:music", "subject:chemistry"], facets=True)
    assert {result["fields"]["subject"] for result in found["results"]} == {"music", "chemistry"}
    assert found["facets"]["subject"]["astronomy"] == 45
    found = search(filter=["subject:music", "date:2020..2022"])
    assert {result["date"][:4] for result in found["results"]} == {"2020", "2021", "2022"}
    assert 0 < found["total"] < 45


def test_sorting_and_narrowing(search):
    results = search(sort="newest", within="rock band")["results"]
    dates = [result["date"] for result in results]
    assert dates == sorted(dates, reverse=True)
    assert {result["fields"]["subject"] for result in results} == {"music"}


def test_numbers_filter_by_range_and_sort(search):
    found = search(filter="pages:100..200", sort="highest:pages", limit=10)
    pages = [row["pages"] for row in records() if "Mercury" in row["text"]]
    expected = sorted((number for number in pages if 100 <= number <= 200), reverse=True)
    assert [result["fields"]["pages"] for result in found["results"]] == expected[:10]
    assert found["total"] == len(expected)


def test_each_period_of_the_timeline_is_a_filter(search):
    years = search(facets=True)["timeline"]
    months = search(facets=True, filter="date:2020")["timeline"]
    assert sum(years.values()) == 180
    assert sum(months.values()) == years["2020"]
    assert all(search(filter=f"date:{month}")["total"] == n for month, n in [*months.items()][:3])


def test_a_long_facet_says_so_and_expands(client, load):
    load([{"text": f"note {n}", "Time: spent": f"kind {n % 30}"} for n in range(90)], "mercury")
    few = client.get(SEARCH, {"facets": True}).json()
    many = client.get(SEARCH, {"facets": True, "expand": "Time: spent"}).json()
    assert (len(few["facets"]["Time: spent"]), few["more_values"]) == (20, ["Time: spent"])
    assert (len(many["facets"]["Time: spent"]), many["more_values"]) == (30, [])
    assert client.get(SEARCH, {"filter": "Time: spent:Kind 7"}).json()["total"] == 3


def test_digging_in(client, search):
    def ids(results):
        return {result["id"] for result in results}

    top = search(limit=80)
    first, second, *_ = (cluster["labels"][0] for cluster in top["clusters"])
    members = ids(top["results"][at] for at in top["clusters"][0]["documents"])
    inside = search(limit=80, dig=first)
    state = {"q": "mercury", "limit": 80, "in.limit": 80, "in.cat": first}
    assert ids(inside["results"]) == ids(client.get("/c/mercury/results.json", state).json())
    assert members < ids(inside["results"])
    deeper = search(limit=80, dig=[first, inside["clusters"][0]["labels"][0]])
    assert ids(deeper["results"]) < ids(inside["results"])
    assert members < ids(search(limit=80, dig=f"{first}|{second}")["results"])
    assert members.isdisjoint(ids(search(limit=80, dig=f"-{first}")["results"]))


def test_clustering_options(search):
    assert len(search(max_clusters=2)["clusters"]) == 2
    assert search(min_size=100)["clusters"] == []


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("limit", bad) for bad in (0, 5001, "many")],
        *[("filter", bad) for bad in ("subject", "colour:red", "pages:few")],
        ("dig", "Dinosaurs"),
        *[("sort", bad) for bad in ("best", "highest:subject")],
        ("similarity", "jaccard"),
        ("granularity", 9),
        ("within", ["a"] * 11),
        pytest.param("q", "word " * 1000, id="q-long"),
    ],
)
def test_errors_name_the_parameter(client, mercury, field, value):
    assert refusal(client.get(SEARCH, {"q": "mercury", field: value})) == (400, field)


def test_completion(client, mercury):
    assert "roman mythology" in client.get("/api/collections/mercury/complete?q=roman+myt").json()
