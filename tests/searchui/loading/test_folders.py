"""A folder's filters, its originals, and following it."""

import json
import os
import shutil

import pytest
from django.conf import settings

from searchui.errors import UserError
from searchui.loading import collections, following
from searchui.models import Collection
from tests.searchui.loading.helpers import addresses, fill, work
from tests.searchui.loading.test_uploads import load

PAGE = "<html><title>Heron</title><p>A heron wades.</p><script>alert(1)</script></html>"
FILES = {
    "otter #1.txt": "An otter swims.",
    "birds/big/héron.html": PAGE,
    "birds/wren.md": "A wren.",
}
MARCH_2020 = 1_584_000_000


@pytest.fixture
def loaded(run, folder):
    fill(folder, FILES)
    os.utime(folder / "birds/wren.md", (MARCH_2020, MARCH_2020))
    run(folder, "--public")
    return Collection.objects.get()


def search(client, **asked):
    return client.get("/api/collections/docs/search", {"facets": True, **asked}).json()


def original(collection, title):
    return f"/c/docs/d/{collection.documents.get(title=title).key}/original/"


def test_folder_type_and_date_are_filters(client, loaded):
    answer = search(client)
    assert answer["facets"]["folder"] == {"birds": 2, "birds/big": 1}
    assert answer["facets"]["file type"] == {"html": 1, "md": 1, "txt": 1}
    assert "secret-root" not in json.dumps(answer)
    for each in ("file type:md", "modified:2020"):
        assert [result["title"] for result in search(client, filter=each)["results"]] == ["wren"]


def test_stray_data_files_do_not_fill_the_filters(client, run, folder, loaded):
    package = {"name": "site", "description": "Builds the site", "license": "MIT", "private": True}
    rows = "".join(f"{n},This ticket is about fault {n},{n % 2}\n" for n in range(5))
    fill(folder, {"package.json": json.dumps(package), "tickets.csv": f"id,text,queue\n{rows}"})
    assert "package.json: It looks like data" in run(folder).err
    assert search(client)["facets"].keys() == {"folder", "file type", "modified", "queue"}
    assert search(client, q="MIT")["total"] == 1


def test_results_link_to_where_the_folder_is_published(client, run, folder, loaded):
    run(folder, "--base-url", "https://wiki/hand%20book")
    assert {result["url"] for result in search(client)["results"]} == {
        f"https://wiki/hand%20book/{path}"
        for path in ("otter%20%231.txt", "birds/big/h%C3%A9ron.html", "birds/wren.md")
    }
    with pytest.raises(UserError, match="https://"):
        run(folder, "--base-url", "javascript:alert(1)")


def test_a_download_must_be_turned_on_and_obeys_the_access(client, loaded):
    address = original(loaded, "Heron")
    assert client.get(address).status_code == 404
    collections.update(loaded, downloads=True)
    for page in ("/c/docs/?q=heron", address.removesuffix("original/")):
        assert address in client.get(page).text
    response = client.get(address)
    assert b"".join(response.streaming_content).decode() == PAGE
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''h%C3%A9ron.html"
    assert "sandbox" in response["Content-Security-Policy"]
    collections.update(loaded, access="private")
    assert client.get(address).status_code in (302, 404)


@pytest.mark.parametrize("linked", ["birds/wren.md", "birds", ""])
def test_a_download_never_leaves_the_folder(client, loaded, folder, tmp_path, linked):
    collections.update(loaded, downloads=True)
    (folder / linked).rename(tmp_path / "outside")
    (folder / linked).symlink_to(tmp_path / "outside")
    response = client.get(original(loaded, "wren"))
    assert (response.status_code, "secret-root" in response.text) == (404, False)


def test_rows_and_uploads_have_no_download(admin, run, folder, loaded):
    fill(folder, {"a.csv": "title,text\nRow,A row of a table\n"})
    run(folder, "--downloads")
    load(admin, "sent.txt", "An upload")
    assert [admin.get(original(loaded, title)).status_code for title in ("Row", "sent")] == [
        404
    ] * 2


def test_the_worker_keeps_a_followed_folder_in_step(run, folder, loaded):
    def look():
        following.Watch().look()
        queued = loaded.jobs.filter(state="queued", kind="load").count()
        work()
        return queued

    run(folder, "--follow", "--exclude", "*.html")
    assert look() == 0
    (folder / "birds/wren.md").unlink()
    fill(folder, {"vole.txt": "A vole."})
    assert (look(), look(), set(addresses())) == (1, 0, {"An otter swims.", "A vole."})
    assert "0 added" in run(folder).out  # it too leaves the pages out

    shutil.rmtree(folder)
    assert (look(), look(), len(addresses())) == (1, 0, 2)
    assert "nothing was removed" in loaded.jobs.filter(kind="load").last().error
    fill(folder, {"vole.txt": "A vole."})
    run(folder, "--no-follow")
    assert look() == 0


def test_only_a_superuser_names_a_folder(admin, staff, docs, folder):
    address = "/c/docs/manage/follow/"
    assert admin.post(address, {"folder": folder}).status_code == 403
    assert "Follow a folder" not in admin.get("/c/docs/manage/").text
    staff.is_superuser = True
    staff.save()
    for bad in ("", "relative", "nul\0", folder / "absent", settings.DATA_DIR):
        admin.post(address, {"folder": bad})
    admin.post(address, {"folder": folder, "exclude": "drafts/\r\n\r\n*.log"})
    followed = docs.folders.get()
    assert (str(followed), followed.exclude) == (str(folder), ["drafts/", "*.log"])
    admin.post(address, {"stop": followed.pk})
    assert not docs.folders.exists()


def test_an_export_loads_back_unchanged(run, loaded, tmp_path):
    (path := tmp_path / "export.jsonl").write_bytes(b"".join(collections.export(loaded)))
    assert run(path).out.startswith("0 added, 0 updated, 3 unchanged")
