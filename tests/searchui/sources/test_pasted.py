import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from python_calamine import CalamineWorkbook

from searchui.models import Collection, Document
from searchui.sources import pasted
from tests.corpus import records

pytestmark = pytest.mark.django_db
ROWS = records(20)
TABLE = "\n".join(["title\ttext", *(f"{row['title']}\t{row['text']}" for row in ROWS)])


@pytest.mark.parametrize(
    "form",
    [
        lambda: {"pasted": "\r\n".join(row["text"] for row in ROWS)},
        lambda: {"pasted": json.dumps(ROWS)},
        lambda: {"pasted": TABLE},
        lambda: {"file": SimpleUploadedFile("LIST.TSV", TABLE.encode("utf-16"))},
    ],
)
def test_a_list_is_categorised_and_not_stored(client, form):
    entries = client.post("/categorise/", {**form(), "query": "mercury", "export": "json"}).json()
    pairs = {(entry["category"], row["subject"]) for entry, row in zip(entries, ROWS, strict=True)}
    assert len(pairs) == len(dict(pairs)) == 4
    assert not Collection.objects.exists()
    assert not Document.objects.exists()


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"pasted": "a", "file": SimpleUploadedFile("a.txt", b"b")}, "both a paste and a file"),
        ({"pasted": " "}, "Paste some results"),
        ({"file": SimpleUploadedFile("a.pdf", b"%PDF-1.4 broken")}, "No results could be read"),
        ({"pasted": "word\n" * (pasted.MAX_RESULTS + 1)}, "A list can have 50,000 results"),
    ],
)
def test_a_bad_list_gets_a_message(client, form, message):
    assert message in client.post("/categorise/", form).text


def test_a_warning_is_not_counted_as_a_skipped_result(client):
    table = TABLE.replace("Venus", "Ven\ufffdus").encode("utf-16").replace(b"\xfd\xff", b"\x00\xdc")
    page = client.post("/categorise/", {"file": SimpleUploadedFile("list.tsv", table)}).text
    assert f"{len(ROWS)} results" in page
    assert "could not be decoded" in page
    assert "skipped" not in page


@pytest.mark.parametrize(
    "lines",
    [
        ["Big cats", "", "Sports cars", "", "Rain forests"],
        ["Big cats", "", "Big cats"],
        ["Mind, body, and spirit", "Cats, dogs, and mice", "Rain, wind, and snow"],
        ["Title; a history", "Cats; a study"],
    ],
)
def test_each_pasted_line_is_a_result(client, lines):
    entries = client.post("/categorise/", {"pasted": "\r\n".join(lines), "export": "json"}).json()
    assert [entry["snippet"] for entry in entries] == list(filter(None, lines))


@pytest.mark.parametrize("header", ["title,body,spirit", "Title, Abstract, Owner"])
def test_a_pasted_table_is_still_a_table(client, header):
    form = {"pasted": f"{header}\nCats,They hunt.,Ann", "export": "json"}
    assert [entry["title"] for entry in client.post("/categorise/", form).json()] == ["Cats"]


def test_a_long_text_is_shown_in_part_and_exported_whole(client):
    lines = ["北京是中国的首都。" * 100, "A long line. " * 3000 + "End"]
    form = {"pasted": "\n".join(lines)}
    entries = client.post("/categorise/", {**form, "export": "json"}).json()
    assert [entry["snippet"] for entry in entries] == lines
    workbook = client.post("/categorise/", {**form, "export": "xlsx"}).content
    sheets = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
    rows = sheets.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[-1] for row in rows[1:]] == [lines[0], lines[1][:32_766] + "…"]

    page = client.post("/categorise/", {"pasted": f"{TABLE}\nBeijing\t{lines[0]}"}).text
    assert f">{lines[0][:299]}…</p>" in page


def test_dates_are_exported_and_unclear_ones_kept_as_written(client):
    def export(date, suffix):
        return client.post("/categorise/", {"pasted": f"title,date\nOne,{date}", "export": suffix})

    assert export("2020-03-04", "csv").text.split()[1] == ",,,One,,2020-03-04,"
    assert "PY  - 2020" in export("2020-03-04", "ris").text
    assert export("03/04/2020", "json").json()[0]["fields"] == {"date (as written)": "03/04/2020"}


def test_a_public_site_asks_strangers_to_sign_in(client, settings):
    settings.LOCAL_ONLY = False
    assert client.post("/categorise/", {"pasted": TABLE}).url.startswith("/sign-in/")
    scripted = client.post("/categorise/", {"pasted": TABLE}, headers={"HX-Request": "true"})
    assert scripted["HX-Redirect"] == "/sign-in/?next=/categorise/"
