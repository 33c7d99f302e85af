import pytest

from searchui.derived import field_values
from searchui.loading import storing


@pytest.fixture
def stored(load, monkeypatch):
    monkeypatch.setattr(field_values, "LEAST_STORED", 2)
    owners = {"1": "Ada", "2": "Bo", "3": ["Cy", "Bo"]}
    rows = [{"id": id_, "text": "t", "date": "2021-03", "owner": o} for id_, o in owners.items()]
    collection = load(rows)
    assert not field_values.is_current(collection)
    field_values.update(collection)
    assert field_values.is_current(collection)
    return collection


def values(collection, field="Owner"):
    collection.refresh_from_db()
    found = field_values.values_of(collection, field, lambda: None)
    return sorted(zip(found.keys.tolist(), map(found.texts.__getitem__, found.codes), strict=True))


def test_stored_values_need_no_documents(stored, django_assert_num_queries):
    assert values(stored) == [(1, "Ada"), (2, "Bo"), (3, "Bo"), (3, "Cy")]
    with django_assert_num_queries(1):
        assert field_values.values_of(stored, "date", lambda: None).texts == ["2021-03"]


def test_changes_count_at_once_and_an_update_keeps_no_deleted_value(stored, load):
    storing.delete_documents(stored, [1])
    load([{"id": "3", "text": "t", "owner": "Di"}, {"id": "4", "text": "t", "team": "x"}])
    assert values(stored) == [(2, "Bo"), (3, "Di")]
    field_values.update(stored)
    assert (values(stored), values(stored, "team")) == ([(2, "Bo"), (3, "Di")], [(4, "x")])
    data = bytes(stored.field_values.get(field="owner").data)
    assert [name in data for name in (b'"Ada"', b'"Cy"', b'"Di"')] == [False, False, True]


def test_values_that_are_damaged_or_too_many_are_read_from_the_documents(stored, monkeypatch):
    expected = values(stored)
    stored.field_values.update(data=b"damaged")
    assert values(stored) == expected
    monkeypatch.setattr(field_values, "MOST_STORED_VALUES", 2)
    field_values.update(stored)
    assert field_values.is_current(stored)
    assert not stored.field_values.get(field="owner").data
    assert values(stored) == expected
