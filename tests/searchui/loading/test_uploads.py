"""From an upload, through its preview, to documents."""

import datetime
import io
import zipfile

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from searchui.loading import uploads
from searchui.models import Collection
from searchui.models.jobs import Chunk, Job, Upload
from tests.searchui.loading.helpers import contents, found, work

PAGE = "/c/docs/manage/"
TABLE = "id,title,text,note\n1,Otter,It swims in the river.,playful\n"

pytestmark = pytest.mark.usefixtures("docs")


def send(client, name, content):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return client.post(f"{PAGE}upload/", {"files": file})


def submit(client, button="load", **changes):
    """Post the review form. A change names "title", or "1-title" in one table."""
    context = client.get(PAGE).context
    data = {button: "", "upload": [upload.pk for upload in context["uploads"]]}
    for form in (*context["tables"], context["form"]):
        for field in form:
            value = changes.get(field.name.rstrip("0123456789"), field.value())
            value = changes.get(field.html_name.partition("-")[2], value)
            if value is not None:
                data[field.html_name] = value
    return client.post(PAGE, data)


def load(client, name, content, **changes):
    send(client, name, content)
    response = submit(client, **changes)
    work()
    return response


def test_an_upload_is_previewed_loaded_and_then_deleted(admin, docs, monkeypatch):
    monkeypatch.setattr(uploads, "CHUNK_BYTES", 16)
    send(admin, "Bêtes 1.CSV", TABLE)
    assert Chunk.objects.count() == 4
    assert "It swims in the river." in admin.get(PAGE).text

    report = submit(admin).url
    work()
    assert "1 added, 0 updated, 0 unchanged, 0 skipped" in admin.get(report).text
    assert (found(docs, "otter"), docs.sources.get().name) == ([1], "Bêtes 1.CSV")
    assert not (Upload.objects.exists() or any((settings.DATA_DIR / "uploads").iterdir()))


def test_a_correction_shows_in_the_preview_and_is_remembered(admin, docs):
    send(admin, "a.csv", TABLE)
    assert "<strong>playful</strong>" in submit(admin, "preview", title="note").text
    submit(admin)
    work()
    load(admin, "b.csv", TABLE.replace("1,", "2,").replace("playful", "shy"))
    assert sorted(docs.documents.values_list("title", flat=True)) == ["playful", "shy"]


def test_a_correction_counts_without_a_new_preview_and_for_all_files_alike(admin, docs):
    send(admin, "a.csv", TABLE)
    load(admin, "b.csv", TABLE.replace("playful", "shy"), id="note")
    assert [id_ for id_, _ in contents(docs)] == ["playful", "shy"]


def test_a_file_that_gave_nothing_stays_to_be_corrected(admin, docs):
    report = load(admin, "a.csv", "id,text,note\n1,An otter,\n", text=["note"]).url
    assert "Nothing could be loaded" in admin.get(report).text
    submit(admin, text=["text"])
    work()
    assert docs.documents.get().text == "An otter"


def test_the_language_is_guessed_for_an_empty_collection_only(admin):
    load(admin, "a.txt", "Der Fluss fließt durch die Stadt, und die Kinder spielen dort. " * 5)
    load(admin, "b.txt", "The river runs through the town and the children play by it. " * 5)
    assert Collection.objects.get().language == "de"


def test_a_name_seen_before_must_be_answered(admin, docs):
    load(admin, "export.csv", TABLE)
    assert "Update or add?" in load(admin, "export.csv", TABLE.replace("river", "sea")).text
    assert docs.jobs.filter(kind="load").count() == 1

    submit(admin, update="/")
    work()
    load(admin, "export.csv", TABLE.replace("river", "lake"), update="export (2).csv")
    load(admin, "export.csv", TABLE.replace("river", "pond"), update="export.csv")
    assert [text.split()[-1] for _, text in contents(docs)] == ["pond.", "lake."]


def test_an_archive_and_a_waiting_upload_count_as_seen(admin):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("inner/a.csv", TABLE)
    load(admin, "a.zip", buffer.getvalue())
    for name in ("a.zip", "b.csv", "b.csv"):
        send(admin, name, TABLE)
    asked = [uploads.names_to_update(upload) for upload in Upload.objects.all()]
    assert asked == [["a.zip"], [], ["b.csv"]]


def test_a_cancelled_load_gives_its_files_back(admin, docs):
    send(admin, "a.csv", TABLE)
    admin.post(f"{submit(admin).url}cancel/")
    work()
    assert (Job.objects.get().state, docs.documents.count()) == ("cancelled", 0)
    admin.post(PAGE, {"upload": Upload.objects.get().pk, "discard": "all"})
    assert not Chunk.objects.exists()


def test_a_second_click_on_load_does_nothing(admin):
    send(admin, "a.txt", "An otter")
    data = {"load": "", "language": "en", "upload": Upload.objects.get().pk}
    assert [admin.post(PAGE, data).status_code for _ in range(2)] == [302, 302]
    assert Job.objects.count() == 1


def test_names_and_contents_stay_text(admin):
    send(admin, "<img src=x>.csv", "id,<b>text\n1,<script>alert(1)</script>\n")
    page = admin.get(PAGE).text
    assert "&lt;img src=x&gt;" in page
    assert not any(markup in page for markup in ("<img src=x", "<b>", "<script>alert"))


def test_an_upload_over_the_limit_is_refused_by_its_header(admin):
    response = admin.post(f"{PAGE}upload/", headers={"Content-Length": str(uploads.MAX_BYTES + 1)})
    assert (response.status_code, "2 GB" in response.text) == (400, True)


def test_an_upload_needs_the_csrf_token(staff):
    client = Client(enforce_csrf_checks=True)
    client.force_login(staff)
    assert send(client, "a.csv", TABLE).status_code == 403


def test_an_ambiguous_date_must_be_settled_before_the_load(admin, docs):
    content = "title,text,date\nOtter,It swims.,01/02/2024\n"
    assert "say what its dates mean" in load(admin, "a.csv", content).text
    submit(admin, day_first="day")
    work()
    assert docs.documents.get().date == datetime.date(2024, 2, 1)


def test_word_lists_take_the_usual_separators(admin, docs):
    form = {"name": "docs", "access": "public", "language": "en", "banned_labels": "a b, c"}
    page = admin.post(f"{PAGE}settings/", {**form, "synonyms": "film movie"})
    assert "“film movie” stands alone" in page.text
    admin.post(f"{PAGE}settings/", {**form, "synonyms": "USA = United States\r\nfilm; movie"})
    docs.refresh_from_db()
    assert docs.banned_label_list == ("a b", "c")
    assert docs.synonym_groups == (("USA", "United States"), ("film", "movie"))
