"""A field keeps one type, whatever later files say."""

import pytest

from searchui.ingest import Record, limits
from searchui.loading import storing
from tests.searchui.api.calls import client_of, refusal, send


def record(source, value, kind, name="year"):
    return Record(
        source, "row 1", source, "", "text", fields={name: value}, field_types={name: kind}
    )


@pytest.mark.parametrize(
    ("first", "second", "fields", "warnings"),
    [
        ((1999, "number"), ("unknown", "keyword"), {"year (as written)": "unknown"}, 1),
        (("1999-01-02", "date"), (1999, "number"), {"year (as written)": "1999"}, 1),
        (("unknown", "keyword"), (1999, "number"), {"year": "1999"}, 0),
        (("long ago", "text"), (["a", "b"], "keyword"), {"year": ["a", "b"]}, 0),
    ],
)
def test_a_value_of_another_type_is_kept(docs, first, second, fields, warnings):
    records = [record("a", *first), record("b", *second)]
    assert storing.store(docs, records).warnings == warnings
    assert docs.documents.get(record_id="b").fields == fields
    assert docs.field_types["year"] == first[1]
    assert fields.keys() <= docs.field_types.keys()
    assert storing.store(docs, records).unchanged == 2


def test_a_misfit_is_reported_once(docs, small_batches):
    storing.store(docs, [record("a", 1999, "number")])
    assert storing.store(docs, [record(f"b{n}", "n/a", "keyword") for n in range(60)]).warnings == 1


def test_an_emptied_collection_forgets_its_types(docs):
    storing.store(docs, [record("a", 1999, "number")])
    storing.delete_documents(docs, [1])
    storing.store(docs, [record("a", "unknown", "keyword")])
    assert docs.field_types == {"year": "keyword"}


def test_the_number_of_fields_is_limited(docs):
    records = [record(f"s{n}", 1, "number", f"f{n}") for n in range(limits.COLUMNS + 1)]
    report = storing.store(docs, records)
    assert (report.added, report.skipped) == (limits.COLUMNS, 1)


def test_a_field_goes_with_the_last_document_that_has_it(docs):
    storing.store(docs, [record(source, 1, "number", name) for source, name in ("ax", "bx", "cy")])
    storing.store(docs, [record("a", 1, "number", "z")])
    assert docs.field_types.keys() == set("xyz")
    storing.store(docs, [record("b", 1, "number", "z")])
    storing.delete_documents(docs, [3])
    docs.refresh_from_db()
    assert docs.field_types == {"z": "number"}


def test_the_api_stores_none_of_a_batch_that_has_too_many_fields(docs, staff, monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 4)
    batch = [{"text": "An otter", f"f{n}": 1} for n in range(5)]
    response = send(client_of(staff), "/api/collections/docs/documents", {"documents": batch})
    assert (refusal(response), docs.documents.count()) == ((400, "documents.4"), 0)
