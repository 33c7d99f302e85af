import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from searchui.models import Collection, Document
from searchui.services import own_list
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
        ({"pasted": " "}, "Paste some results"),
        ({"file": SimpleUploadedFile("a.pdf", b"%PDF-1.4 broken")}, "No results could be read"),
        ({"pasted": "word\n" * (own_list.MAX_RESULTS + 1)}, "A list can have 50,000 results"),
    ],
)
def test_a_bad_list_gets_a_message(client, form, message):
    assert message in client.post("/categorise/", form).text


def test_a_public_site_asks_strangers_to_sign_in(client, settings):
    settings.LOCAL_ONLY = False
    assert client.post("/categorise/", {"pasted": TABLE}).url.startswith("/sign-in/")
