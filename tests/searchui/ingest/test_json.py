import gzip
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from searchui.ingest import ReadError, limits, record_from_mapping
from tests.corpus import json_lines

ROWS = [{"id": 1, "title": "Café", "text": "one"}, {"id": "007", "title": "B", "text": "two"}]
SHAPES = {
    "lines": json_lines(ROWS),
    "list": json.dumps(ROWS),
    "indented": json.dumps(ROWS, indent=2),
    "indented objects in a row": "".join(json.dumps(row, indent=2) for row in ROWS),
    "envelope": json.dumps({"title": "Export", "facets": [{"n": 1}], "documents": ROWS}, indent=1),
    "solr": json.dumps({"responseHeader": {"status": 0}, "response": {"docs": ROWS}}, indent=1),
    "elasticsearch": json.dumps({"hits": {"hits": [{"_source": row} for row in ROWS]}}, indent=1),
    "keyed by id": json.dumps(
        {r["id"]: {k: r[k] for k in ("title", "text")} for r in ROWS}, indent=1
    ),
    "pandas": json.dumps({k: dict(enumerate(r[k] for r in ROWS)) for k in ROWS[0]}, indent=1),
    "utf-16": json.dumps(ROWS, ensure_ascii=False).encode("utf-16"),
    "gzipped": gzip.compress(json_lines(ROWS).encode()),
}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "pasted"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_documents(records, name, shape):
    found = [(r.id, r.title, r.text, r.fields) for r in records(name, SHAPES[shape])]
    assert found == [("1", "Café", "one", {}), ("007", "B", "two", {})]


def test_a_single_document_is_not_taken_for_an_envelope(records):
    (record,) = records("a.json", '{"title": "A", "authors": [{"name": "Ada"}, {"name": "Bo"}]}')
    assert record.fields == {"authors.name": ["Ada", "Bo"]}
    (record,) = records("a.json", '{"text": "An order", "items": [{"title": "Kettle"}]}')
    assert record.text == "An order"


def test_an_envelope_longer_than_any_document_is_streamed(records, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    rows = [{"id": n, "text": "word " * 20} for n in range(3000)]
    content = json.dumps({"total": 3000, "response": {"docs": rows}}, indent=1)
    assert [record.id for record in records("a.json", content)] == list(map(str, range(3000)))


def test_nulls_numbers_lists_and_nesting(records):
    row = {"id": 1001.0, "title": None, "text": ["one", "two"], "tags": ["a", 2], "ok": True}
    row |= {"meta": {"pages": 12, "by": {"name": "Ada"}}, "none": [], "score": float("nan")}
    (record,) = records("a.jsonl", json_lines([row]))
    assert (record.id, record.title, record.text) == ("1001", "", "one\n\ntwo")
    assert record.fields == {
        "tags": ["a", "2"],
        "ok": "true",
        "meta.pages": 12,
        "meta.by.name": "Ada",
    }


@pytest.mark.parametrize("bad", ['{"text": "cut', "[1, 2]", "oops", '{"text": "a"} b', "[" * 5000])
def test_one_bad_line_is_reported_with_its_number(outcome, bad):
    good = json_lines([{"text": "fine"}] * 1500)
    found, (skip,) = outcome("a.jsonl", f"{good}{bad}\n{good}")
    assert (len(found), skip.place) == (3000, "line 1501")


def test_a_broken_list_keeps_what_came_before(outcome):
    found, (skip,) = outcome("a.json", '[\n{"text": "one"},\n{"text": oops},\n{"text": "three"}]')
    assert ([record.text for record in found], skip.place) == (["one"], "line 3")
    assert "rest was not read" in skip.reason


def test_nesting_past_the_limit_spoils_only_its_row(outcome):
    deep = '{"text": "a", "b": ' + "[" * 60 + "1" + "]" * 60 + "}"
    found, (skip,) = outcome("a.jsonl", f'{{"text": "fine"}}\n{deep}')
    assert (len(found), skip.reason) == (1, limits.NESTED_TOO_DEEP)


def test_a_mapping_becomes_a_record():
    mapping = {"id": 7, "title": "A", "date": "2024-02-01", "fields": {"n": 3, "room": "12"}}
    record = record_from_mapping(mapping)
    assert (record.id, record.date.isoformat()) == ("7", "2024-02-01")
    assert record.fields == {"n": 3, "room": "12"}
    assert record.field_types == {"n": "number", "room": "keyword"}
    with pytest.raises(ReadError, match="no title and no text"):
        record_from_mapping({"id": 1})


texts = st.text(st.sampled_from("a1 .,/-\0\ud800\udfffé"), max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
keys = texts | st.sampled_from(["id", "title", "text", "url", "date", "tags", "fields"])


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.dictionaries(keys, values, max_size=5), min_size=1, max_size=4))
def test_every_row_is_accounted_for_and_can_be_stored(outcome, rows):
    found, skipped = outcome("a.jsonl", json_lines(rows))
    assert len(found) + sum(not skip.warning for skip in skipped) == len(rows)
    for r in found:
        assert r.fields.keys() == r.field_types.keys()
        stored = json.dumps([r.id, r.title, r.text, r.fields], ensure_ascii=False, allow_nan=False)
        assert b"\\u0000" not in stored.encode()
