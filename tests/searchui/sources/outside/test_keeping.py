import pytest
from django.contrib.auth.models import Group

from searchui.errors import UserError
from searchui.jobs import queue
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.sources.outside import client as http
from searchui.sources.outside import keeping
from searchui.sources.outside.kinds import KINDS, walk
from tests.corpus import records
from tests.stand_ins import Canned


def keep(server, query="mercury", limit=None):
    job = keeping.enqueue(server.collection, query, "kept", limit)
    job.collection.jobs.exclude(pk=job.pk).delete()  # an earlier one's slow stages
    queue.run_next()
    return Job.objects.get(pk=job.pk)


def test_keeping_again_adds_what_is_new(connect, search, kind):
    server = connect(kind, rows=records(20))
    assert keep(server).summary == "60 added, 0 updated, 0 unchanged, 0 skipped"
    server.rows = records(24)
    server.rows[4]["title"] = "A corrected title"
    assert keep(server).summary == "12 added, 1 updated, 59 unchanged, 0 skipped"
    assert keep(server, "mercury comet").report["added"] == 0

    [found] = search("title:corrected", "kept").json()["results"]
    assert found["date"] == server.rows[4]["date"]
    assert kind != "pubmed" or found["fields"]["mesh"][0] == "Heading 0"
    assert Collection.objects.get(name="kept").documents.get(key=1).text == server.rows[4]["text"]


def test_kept_results_have_topics_a_map_and_terms(connect, command, client):
    connect("pubmed")
    assert "180 added" in command("keep", "out", "mercury", "kept")
    assert len(client.get("/api/collections/kept/topics").json()["topics"]) >= 2
    assert len(client.get("/api/collections/kept/map").json()["points"]) == 180
    assert client.get("/api/collections/kept/terms").status_code == 200


@pytest.mark.parametrize("kind", ["opensearch", "solr", "openalex"])
def test_paging_ends_at_the_services_limit(connect, kind):
    row = {"title": "A", "text": "b", "url": "", "date": "2020-01-01"}
    server = connect(kind, "--no-test", rows=[row] * 10_050)
    found = server.matches("b")
    server.matches = lambda query: found
    with KINDS[kind](server.collection.connection, http.JOB) as service:
        assert sum(len(page.rows) for page in walk(service, "b", service.most_kept)) == 10_000


def test_a_limit_is_kept_to_and_told_of(connect):
    server = connect("openalex")
    job = keep(server, limit=120)
    assert job.collection.size == 120
    assert "120 of 180 matches" in job.notes.get().reason
    with pytest.raises(UserError, match="From 1 to 10,000"):
        keep(server, limit=10_001)


def test_a_failure_ends_the_job_and_loses_nothing(connect):
    server = connect("openalex")
    server.script, server.always = [Canned(429), None], Canned(503)
    job = keep(server)
    assert (job.state, job.collection.size) == ("failed", 100)
    assert "is not ready" in job.error
    server.always = None
    assert keep(server).summary == "80 added, 0 updated, 100 unchanged, 0 skipped"


def test_a_command_that_keeps_nothing_leaves_nothing(connect, command):
    connect("solr")
    with pytest.raises(UserError, match="no results"):
        command("keep", "out", "zebra", "kept")
    with pytest.raises(UserError, match="stores no documents"):
        command("keep", "out", "mercury", "out")
    assert Collection.objects.count() == 1


def test_staff_keep_from_the_page_for_the_same_readers(connect, client, staff, reader):
    outside = connect("searxng", rows=records(8)).collection
    Collection.objects.update(access="private")
    outside.groups.add(group := Group.objects.create(name="lab"))
    group.user_set.add(reader)
    data = {"q": "mercury", "into": "kept", "limit": 1000}
    client.force_login(reader)
    assert "Keep these results" not in client.get("/c/out/?q=mercury").text
    assert client.post("/c/out/manage/keep/", data).status_code == 403
    assert client.post("/api/collections/out/keep", data, "application/json").status_code == 403

    client.force_login(staff)
    assert "Keep these results" in client.get("/c/out/?q=mercury").text
    assert 'value="out-mercury"' in client.get("/c/out/manage/keep/?q=mercury").text
    report = client.post("/c/out/manage/keep/", data).url
    same = client.post("/api/collections/out/keep", data, "application/json")
    assert report == f"/c/kept/manage/jobs/{same.json()['id']}/"
    queue.run_next()
    assert "24 added" in client.get(report).text
    assert "24 added" in client.get("/c/out/manage/source/").text
    kept = Collection.objects.get(name="kept")
    assert (kept.access, list(kept.groups.all())) == ("private", [group])

    kept.jobs.filter(state="queued").delete()
    again = client.post(f"{report}again/").url
    client.delete("/api/collections/out")
    queue.run_next()
    assert "has been deleted" in client.get(again).text
