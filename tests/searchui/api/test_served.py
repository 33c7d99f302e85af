"""Through the real server: bodies as they come over the wire, and schemathesis."""

import json

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from tests.corpus import records
from tests.running import Site
from tests.visitor import staff_token

CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("api"), HF_HUB_OFFLINE="1")
    site.load("mercury", records(), "--public")
    with site.serving("--processes", "1"):
        site.token = staff_token(site)
        yield site
    assert "Traceback" not in site.log.read_text()


@pytest.mark.parametrize("path", ["/api/cluster", "/service/cluster?template=stc"])
def test_a_chunked_body_is_read_whole(site, results, path):
    body = json.dumps({"documents": results}).encode()
    chunks = (body[start : start + 100] for start in range(0, len(body), 100))
    answer = requests.post(site.url + path, chunks).json()
    assert answer["clusters"]
    assert answer == requests.post(site.url + path, body).json()


def test_a_chunked_body_has_the_same_limit(site):
    chunks = iter([b" " * 1_000_000] * 32 + [b" "])
    assert requests.post(f"{site.url}/api/cluster", chunks).status_code == 413


def test_the_default_rate_admits_hundreds_of_searches_back_to_back(site):
    with requests.Session() as script:
        address = f"{site.url}/api/collections/mercury/search?q=mercury&limit=1"
        assert {script.get(address).status_code for _ in range(300)} == {200}


@pytest.mark.parametrize("as_staff", [False, True])
def test_schemathesis_finds_no_server_error(site, as_staff):
    described = json.loads(site.get("/api/openapi.json"))
    for name in ("Settings", "NewCollection"):  # the worker would go looking for that model
        described["components"]["schemas"][name]["properties"]["model"] = {"const": ""}
    headers = {"Authorization": f"Bearer {site.token}"} if as_staff else {}
    statuses = set()

    @settings(max_examples=5, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.data())
    def fuzz(operation, data):
        case = data.draw(operation.as_strategy())
        if "name" in case.path_parameters and operation.label != "DELETE /api/collections/{name}":
            case.path_parameters["name"] = "mercury"
        response = case.call_and_validate(site.url, headers=headers, checks=CHECKS)
        statuses.add(response.status_code)

    for found in schemathesis.openapi.from_dict(described).get_all_operations():
        fuzz(found.ok())
    assert statuses >= ({200, 201, 202} if as_staff else {200, 401})
