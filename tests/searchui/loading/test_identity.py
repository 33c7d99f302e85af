"""Which records update a document, and which are kept beside it."""

from unittest.mock import patch

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from searchui.ingest import Record, Skipped
from searchui.models import Collection
from searchui.services import collections, loading
from tests.searchui.loading.helpers import contents


def rows(source, *pairs):
    return [
        Record(source, f"line {line}", id_, "", text) for line, (id_, text) in enumerate(pairs, 1)
    ]


def outcome(report):
    return report.added, report.updated, report.unchanged


def test_a_reload_updates_in_place_and_keeps_absent_rows(docs):
    loading.store(docs, rows("a.csv", ("1", "one"), ("2", "two"), ("3", "three")))
    report = loading.store(docs, rows("a.csv", ("2", "TWO"), ("3", "three"), ("4", "four")))
    assert outcome(report) == (1, 1, 1)
    assert contents(docs) == [("1", "one"), ("2", "TWO"), ("3", "three"), ("4", "four")]
    assert (docs.size, report.notes) == (4, [])


def test_an_unchanged_reload_leaves_the_version(docs):
    loading.store(docs, rows("a.csv", ("1", "one")))
    loading.store(docs, rows("a.csv", ("1", "one")))
    assert Collection.objects.get().version == 1


def test_a_row_without_an_id_is_known_by_its_content(docs):
    loading.store(docs, rows("a.csv", (None, "one"), (None, "two"), (None, "one")))
    report = loading.store(docs, rows("b.csv", (None, "two"), (None, "three")))
    assert outcome(report) == (1, 0, 1)
    assert [text for _, text in contents(docs)] == ["one", "two", "three"]


def test_a_copy_of_a_file_adds_neither_documents_nor_a_source(docs):
    loading.store(docs, rows("a.csv", ("1", "one")))
    assert outcome(loading.store(docs, rows("copy.csv", ("1", "one")))) == (0, 0, 1)
    assert [source.name for source in docs.sources.all()] == ["a.csv"]


def test_an_id_from_another_file_keeps_both_and_says_so(docs):
    report = loading.store(docs, rows("a.csv", ("1", "one")) + rows("b.csv", ("1", "uno")))
    assert [str(note) for note in report.notes] == [
        "b.csv, line 1: A document from another file has the id '1' and other content. "
        "Both are kept."
    ]
    loading.store(docs, rows("b.csv", ("1", "eins")))
    assert contents(docs) == [("1", "one"), ("1", "eins")]


def test_global_ids_replace_across_files_but_not_within_one(docs):
    collections.update(docs, global_ids=True)
    loading.store(docs, rows("a.csv", ("1", "one"), ("2", "two")))
    report = loading.store(docs, rows("b.csv", ("1", "uno"), ("2", "two"), ("2", "dos")))
    assert (outcome(report), report.warnings) == ((1, 1, 1), 1)
    assert contents(docs) == [("1", "uno"), ("2", "two"), ("2", "dos")]


def test_a_source_whose_documents_were_all_replaced_is_forgotten(docs):
    loading.store(docs, rows("a.csv", ("1", "one")))
    loading.store(docs, rows("b.csv", ("1", "uno")), global_ids=True)
    assert [source.name for source in docs.sources.all()] == ["b.csv"]


def test_rows_that_share_an_id_are_all_kept_and_can_be_edited(docs):
    first = loading.store(docs, rows("a.csv", ("1", "one"), ("1", "uno")))
    assert "An earlier row has the id '1'" in first.notes[0].reason
    second = loading.store(docs, rows("a.csv", ("1", "one"), ("1", "dos")))
    assert (outcome(second), second.warnings) == ((0, 1, 1), 1)
    assert contents(docs) == [("1", "one"), ("1", "dos")]


@pytest.mark.parametrize("global_ids", [False, True])
def test_files_of_one_name_in_two_folders_have_nothing_to_do_with_each_other(docs, global_ids):
    files = [Record(f"/{folder}/index.md", "", "index.md", "", folder) for folder in "ab"]
    report = loading.store(docs, files, global_ids=global_ids)
    assert (report.added, report.notes) == (2, [])


def test_a_key_is_never_used_again(docs):
    loading.store(docs, rows("a.csv", ("1", "one"), ("2", "two")))
    assert loading.delete_documents(docs, [2, 99]) == 1
    loading.store(docs, rows("a.csv", ("2", "two")))
    assert sorted(docs.documents.values_list("key", flat=True)) == [1, 3]
    assert docs.size == 2


def test_skips_are_counted_and_kept(docs):
    long_name = rows("x" * 3000, ("2", "two"))
    report = loading.store(docs, [Skipped("a.csv", "line 2", "Bad."), *long_name])
    assert (report.skipped, docs.size) == (2, 0)
    assert str(report.notes[0]) == "a.csv, line 2: Bad."


def test_another_writer_between_two_batches_is_noticed(docs, small_batches):
    def interfere(*_):
        loading.store(Collection.objects.get(), rows("a.csv", ("40", "theirs")))

    report = loading.store(docs, rows("a.csv", *((str(n), "ours") for n in range(45))), interfere)
    assert outcome(report) == (44, 1, 0)
    assert docs.documents.count() == Collection.objects.get().size == 45


def test_an_id_that_every_row_has_is_not_fetched_for_every_batch(docs, small_batches):
    with CaptureQueriesContext(connection) as queries:
        loading.store(docs, rows("a.csv", *(("same", f"text {n}") for n in range(200))))
    assert docs.size == 200
    assert sum('"record_id" IN' in query["sql"] for query in queries) == 1


FILES = st.lists(
    st.tuples(
        st.sampled_from("ab"),
        st.lists(
            st.tuples(st.sampled_from(["1", "2", None]), st.text("xyz", min_size=1, max_size=3)),
            max_size=30,
        ),
    ),
    max_size=4,
)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(FILES, st.booleans(), st.sampled_from([2, 7, 100]))
def test_every_row_of_a_file_is_stored_once_and_a_reload_changes_nothing(
    db, files, global_ids, batch
):
    with transaction.atomic(), patch.object(loading, "BATCH", batch):
        docs = collections.create("docs", global_ids=global_ids)
        for source, pairs in files:
            elsewhere = docs.documents.exclude(source__name=source)
            before = set(elsewhere.values_list("key", "text"))
            loading.store(docs, rows(source, *pairs))
            held = [(id_ if len(id_) == 1 else None, text) for id_, text in contents(docs)]
            assert set(pairs) <= set(held)
            assert len(held) == len(set(held)) == docs.size
            assert global_ids or set(elsewhere.values_list("key", "text")) == before
            assert outcome(loading.store(docs, rows(source, *pairs))) == (0, 0, len(pairs))
        transaction.set_rollback(True)
