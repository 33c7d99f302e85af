from searchui.jobs import queue
from tests.searchui.api.calls import refusal, send

JOBS = "/api/collections/docs/jobs"


def test_start_watch_and_cancel(as_staff, load):
    load([{"text": "walrus"}])
    first = send(as_staff, JOBS, {"kind": "index", "rebuild": True})
    assert (first.status_code, first.json()["state"]) == (202, "queued")
    second = send(as_staff, JOBS, {"kind": "terms"}).json()
    assert as_staff.post(f"{JOBS}/{second['id']}/cancel").json()["state"] == "cancelled"
    queue.run_next()
    listed = [(job["kind"], job["state"]) for job in as_staff.get(JOBS).json()]
    assert listed == [("terms", "cancelled"), ("index", "done")]


def test_no_job_can_be_made_to_read_the_servers_files(as_staff, load):
    load([])
    assert refusal(send(as_staff, JOBS, {"kind": "load"})) == (400, "kind")
    assert refusal(send(as_staff, JOBS, {"kind": "index", "paths": ["x"]})) == (400, "paths")


def test_a_loads_report_and_notes(as_staff, load, tmp_path):
    (path := tmp_path / "rows.jsonl").write_text('{"text": "walrus"}\n{oops\n')
    job = queue.run_now(load([]), "load", paths=[str(path)], terms=False)
    report = as_staff.get(f"{JOBS}/{job.pk}").json()["report"]
    assert (report["added"], report["skipped"]) == (1, 1)
    assert [note["place"] for note in as_staff.get(f"{JOBS}/{job.pk}/notes").json()] == ["line 2"]

    load([], "other")
    assert refusal(as_staff.get(f"/api/collections/other/jobs/{job.pk}")) == (404, None)
