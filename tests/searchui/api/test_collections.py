import pytest
from django.contrib.auth.models import Group

from searchui.models import Collection
from tests.searchui.api.calls import refusal, send

ALL, NOTES = "/api/collections", "/api/collections/notes"


def test_create_change_and_delete(client, as_staff, as_reader, reader):
    created = send(as_staff, ALL, {"name": "notes", "language": "de-AT", "stop_words": ["a", "b"]})
    assert created.status_code == 201
    assert (created.json()["language"], created.json()["access"]) == ("de", "private")
    assert as_reader.get(ALL).json() == []
    assert refusal(send(as_staff, ALL, {"name": "NOTES"})) == (409, "name")

    reader.groups.create(name="team")
    changes = {"groups": ["team"], "synonyms": [["car", "motor car"]]}
    settings = send(as_staff, NOTES, changes, "PATCH").json()["settings"]
    assert settings.items() >= {**changes, "stop_words": ["a", "b"]}.items()
    assert send(as_staff, NOTES, settings, "PATCH").json()["settings"] == settings
    assert as_reader.get(ALL).json() == [{**created.json(), "settings": None}]
    assert client.get(ALL).json() == []

    assert as_staff.delete(NOTES).status_code == 204
    assert not Collection.objects.exists()
    assert Group.objects.exists()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("name", bad) for bad in ("", "a/b", "a\n", "x" * 51)],
        *[("title", bad) for bad in (None, "\0", "\ud800", "x" * 201)],
        ("language", "xx"),
        ("access", "everyone"),
        ("groups", ["nobody"]),
        ("size", 3),
    ],
    ids=ascii,
)
def test_errors_name_the_field(as_staff, field, value):
    assert refusal(send(as_staff, ALL, {"name": "notes", field: value})) == (400, field)
    assert not Collection.objects.exists()
