"""What an admin does to a running site."""

import re

from tests.corpus import json_lines
from tests.running import wait_for


def queue_load(admin, name, rows):
    """Upload documents to a new public collection, and return the API's path of the job."""
    admin.json("/api/collections", "POST", name=name, access="public")
    content = json_lines(rows)
    preview = admin.post(f"/c/{name}/manage/upload/", files={"files": ("rows.jsonl", content)})
    [upload] = re.findall(r'name="upload" value="(\d+)"', preview.text)
    job_page = admin.post(preview.url, data={"upload": upload, "language": "en", "load": "1"})
    [number] = re.findall(r"/jobs/(\d+)", job_page.url)
    return f"/api/collections/{name}/jobs/{number}"


def finished(admin, job):
    wait_for(lambda: admin.get(job).json().get("state") in ("done", "failed"))
    return admin.json(job)


def total(visitor, name, query=""):
    return visitor.json(f"/api/collections/{name}/search?limit=1&q={query}")["total"]
