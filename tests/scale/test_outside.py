"""Outside collections over a real OpenSearch and a real Solr, with indexes that are not ours."""

import io
import os
import tempfile
import uuid
from pathlib import Path

import pytest
import requests
from django.core.management import call_command

from searchui.errors import UserError
from searchui.jobs import queue
from searchui.models import Collection
from searchui.sources.outside import client as http
from searchui.sources.outside import keeping
from searchui.sources.outside.kinds import KINDS, walk
from tests.corpus import json_lines, records
from tests.scale.servers import Solr
from tests.stand_ins import own

ROWS = [own(row) | {"published": f"{row['date']}T00:00:00Z"} for row in records(100)]
FILLER = [{"ref": f"filler-{n}", "story": "Filler."} for n in range(10_100)]


def opensearch_index(servers):
    url = f"{servers.opensearch.url}/team-{uuid.uuid4().hex}"
    rows = [row | {"embedding": [0.5] * 40} for row in ROWS] + FILLER
    actions = (line for row in rows for line in ({"index": {"_id": row["ref"]}}, row))
    headers = {"Content-Type": "application/x-ndjson"}
    made = requests.post(f"{url}/_bulk?refresh=true", json_lines(actions), headers=headers)
    assert not made.json()["errors"]
    yield url
    requests.delete(url)


def solr_core(servers):
    installed = Path(os.environ.get("SOLR_TOOLS", "")) / "libexec/apache-solr"
    if not installed.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("SOLR_TOOLS names no Solr.")
    with tempfile.TemporaryDirectory(prefix="termgrove-solr-") as folder:
        Path(folder).chmod(0o755)
        solr = Solr(servers.opensearch.tools, Path(folder) / "solr", installed)
        try:
            solr.start()
            rows = [row | {"id": row["ref"]} for row in ROWS + FILLER]
            requests.post(f"{solr.url}/update?commit=true", json=rows).raise_for_status()
            yield solr.url
        finally:
            solr.kill()


@pytest.fixture(scope="module", params=["opensearch", "solr"])
def engine(request, servers):
    for url in {"opensearch": opensearch_index, "solr": solr_core}[request.param](servers):
        yield request.param, url


@pytest.fixture
def team(engine, db):
    quiet = io.StringIO()
    call_command("connect", "team", *engine, "--public", stdout=quiet, stderr=quiet)
    return Collection.objects.get(name="team")


@pytest.fixture
def search(team, client):
    return lambda q, **more: client.get("/api/collections/team/search", {"q": q, **more})


def test_columns_are_guessed_and_results_categorised(search, client):
    found = search("mercury", limit=500).json()
    assert found["total"] == len({each["id"] for each in found["results"]}) == 300
    first = found["results"][0]
    row = next(row for row in ROWS if row["ref"] == first["id"])
    shown = first["title"], first["url"], first["date"], first["fields"]["pages"]
    assert shown == (row["headline"], row["link"], row["published"][:10], row["pages"])
    assert "embedding" not in first["fields"]
    assert len(found["clusters"]) >= 4
    assert "<mark>Mercury</mark>" in client.get("/c/team/?q=mercury").text
    assert search("").json()["total"] == len(ROWS + FILLER)
    assert search("zebra").json()["total"] == 0


def test_queries_are_in_the_engines_language(search):
    def holding(*words):
        return sum(all(word in row["story"] for word in words) for row in ROWS)

    assert search("mercury comet").json()["total"] >= holding("Mercury", "comet") > 0
    assert search('story:"solar system" AND story:comet').json()["total"] == (
        holding("solar system", "comet")
    )
    assert search("mercury -subject:music").json()["total"] == 225
    assert search("pages:[1 TO 99]").json()["total"] == sum(row["pages"] < 100 for row in ROWS)


def test_odd_queries_get_results_or_a_message(search):
    for query in (
        'mercury "',
        "and/or",
        "(",
        "a:",
        "\\",
        "pages:x",
        "AND",
        "é\0😀",
        "comet " * 900,
    ):
        assert search(query).status_code in (200, 400), query


def test_a_query_is_no_part_of_the_request(search):
    """Solr would otherwise list everything for each of these."""
    for query in ("{!lucene}*:*", '_query_:"{!lucene}*:*"', "{!func}1", "${none:*}:*", "x&q=*:*"):
        assert search(query).json().get("total", 0) == 0, query


def test_ten_thousand_can_be_fetched(team):
    with KINDS[team.connection.kind](team.connection, http.JOB) as service:
        assert sum(len(page.rows) for page in walk(service, "filler", service.most_kept)) == 10_000


def test_keeping_twice(team):
    for outcome in ("added", "unchanged"):
        job = keeping.enqueue(team, "mercury", "kept")
        job.collection.jobs.exclude(pk=job.pk).delete()
        queue.run_next()
        job.refresh_from_db()
        assert (job.state, job.report[outcome]) == ("done", 300)


def test_a_missing_index(engine, db):
    kind, url = engine
    with pytest.raises(UserError, match="nothing at that address"):
        call_command("connect", "team", kind, f"{url}-missing")
