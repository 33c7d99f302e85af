"""A bare year or month stays one, wherever it is shown."""

import csv
import io
import json

import pytest

from tests.searchui.api.calls import client_of, send

WRITTEN = ["2019", "2020-03", "2021-01-01", None]
IN_THE_API = [("2019-01-01", "year"), ("2020-03-01", "month"), ("2021-01-01", "day"), (None, None)]


@pytest.fixture(autouse=True)
def dated(load):
    return load({"id": n, "text": "An otter", "date": date} for n, date in enumerate(WRITTEN))


def test_pages(client):
    for address in ("/c/docs/?q=otter", "/c/docs/d/1/"):
        page = client.get(address).text
        assert "2019" in page and "2019-01" not in page


def test_exports(admin):
    table = csv.DictReader(io.StringIO(admin.get("/c/docs/results.csv?q=otter").text))
    assert [row["date"] or None for row in table] == WRITTEN
    ris = admin.get("/c/docs/results.ris?q=otter").text.splitlines()
    assert [line[6:] for line in ris if line.startswith("DA")] == ["2020/03", "2021/01/01"]
    lines = b"".join(admin.get("/c/docs/manage/export.jsonl").streaming_content).splitlines()
    assert [json.loads(line)["date"] for line in lines] == WRITTEN


def test_the_api_gives_the_precision_and_takes_it_back(staff):
    client, base = client_of(staff), "/api/collections/docs"
    documents = client.get(f"{base}/documents").json()["documents"]
    for each in (documents, client.get(f"{base}/search?q=otter").json()["results"]):
        assert [(item["date"], item["date_precision"]) for item in each] == IN_THE_API
    assert send(client, f"{base}/documents", {"documents": documents}).json()["unchanged"] == 4
