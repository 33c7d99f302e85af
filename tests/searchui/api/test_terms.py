from searchui import terms
from tests.searchui.api.calls import refusal

BASE = "/api/collections/mercury"


def test_a_collection_with_no_tree_says_so(client, mercury):
    response = client.get(f"{BASE}/terms")
    assert refusal(response) == (404, None)
    assert "not been built" in response.json()["message"]


def test_the_tree_can_be_walked_from_the_top(client, mercury):
    terms.build_tree(mercury)
    top = client.get(f"{BASE}/terms").json()["terms"][0]
    below = client.get(f"{BASE}/terms/{top['term']}").json()["narrower"]
    assert len(below) == top["narrower_count"] > 0
    child = client.get(f"{BASE}/terms/{below[0]['term'].upper()}").json()
    assert top in child["broader"]
    assert [top["term"], child["term"]] in child["paths"]
    assert refusal(client.get(f"{BASE}/terms/no/such")) == (404, None)

    listed = client.get(f"{BASE}/links?limit=10000").json()
    links = listed["links"]
    assert len(links) == listed["total"]
    assert (child["term"], top["term"]) in {(link["term"], link["concept"]) for link in links}
    assert client.get(f"{BASE}/links?offset=2&limit=3").json()["links"] == links[2:5]
