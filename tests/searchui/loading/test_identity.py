"""Which records update a document, and which are kept beside it."""

from itertools import permutations
from unittest.mock import patch

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from searchui.ingest import Columns, Record, Skipped, read
from searchui.loading import collections, holdings, storing
from searchui.models import Collection
from tests.searchui.loading.helpers import contents


def rows(source, *pairs):
    return [
        Record(source, f"line {line}", id_, "", text) for line, (id_, text) in enumerate(pairs, 1)
    ]


def outcome(report):
    return report.added, report.updated, report.unchanged


def documents_of(docs, name):
    return docs.documents.filter(holdings.held_by(docs.sources.filter(name=name)))


def holdings_of(docs):
    """Return each file's ids and texts. An id that is a hash is given as None."""
    pairs = {
        s.name: documents_of(docs, s.name).values_list("record_id", "text")
        for s in docs.sources.all()
    }
    return {
        name: {(i if len(i) == 1 else None, t) for i, t in held} for name, held in pairs.items()
    }


def delete_file(docs, name):
    keys = list(documents_of(docs, name).values_list("key", flat=True))
    return storing.delete_documents(
        docs, keys, docs.sources.filter(name=name).values_list("pk", flat=True)
    )


def test_a_reload_updates_in_place_and_keeps_absent_rows(docs):
    storing.store(docs, rows("a.csv", ("1", "one"), ("2", "two"), ("3", "three")))
    report = storing.store(docs, rows("a.csv", ("2", "TWO"), ("3", "three"), ("4", "four")))
    assert outcome(report) == (1, 1, 1)
    assert contents(docs) == [("1", "one"), ("2", "TWO"), ("3", "three"), ("4", "four")]
    assert (docs.size, report.notes) == (4, [])


def test_an_unchanged_reload_leaves_the_version(docs):
    storing.store(docs, rows("a.csv", ("1", "one")))
    storing.store(docs, rows("a.csv", ("1", "one")))
    assert Collection.objects.get().version == 1


def test_a_row_without_an_id_is_known_by_its_content(docs):
    storing.store(docs, rows("a.csv", (None, "one"), (None, "two"), (None, "one")))
    report = storing.store(docs, rows("b.csv", (None, "two"), (None, "three")))
    assert outcome(report) == (1, 0, 1)
    assert [text for _, text in contents(docs)] == ["one", "two", "three"]


@pytest.fixture
def shared(docs):
    """Two files that have one record in common."""
    storing.store(docs, rows("a.csv", ("1", "one"), ("2", "two")))
    assert outcome(storing.store(docs, rows("b.csv", ("1", "one")))) == (0, 0, 1)
    return docs


@pytest.mark.parametrize(("first", "second"), [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_a_shared_record_stays_until_both_files_have_changed_it(shared, first, second):
    report = storing.store(shared, rows(first, ("1", "uno")))
    assert (outcome(report), report.warnings) == ((1, 0, 0), 1)
    assert contents(shared) == [("1", "one"), ("2", "two"), ("1", "uno")]
    assert outcome(storing.store(shared, rows(second, ("1", "uno")))) == (0, 1, 0)
    assert (contents(shared), shared.size) == ([("2", "two"), ("1", "uno")], 2)


def test_a_shared_record_stays_until_both_files_are_deleted(shared):
    assert delete_file(shared, "a.csv") == 1
    assert (contents(shared), holdings_of(shared)) == ([("1", "one")], {"b.csv": {("1", "one")}})
    assert delete_file(shared, "b.csv") == 1
    assert (shared.size, holdings_of(shared)) == (0, {})


def test_a_shared_record_that_is_itself_deleted_goes_from_both_files(shared):
    storing.delete_documents(shared, [1])
    assert holdings_of(shared) == {"a.csv": {("2", "two")}}


TABLE = "id,ref,head,text\n1,2,Otter,It swims.\n2,3,Heron,It wades.\n3,1,Mole,It digs.\n"
READINGS = [
    Columns(id="id", title="head"),
    Columns(id="ref", title="head"),
    Columns(id="", title="head"),
    Columns(id="", title=""),
]


@pytest.mark.parametrize(("before", "after"), list(permutations(READINGS, 2)))
def test_a_file_read_with_other_columns_updates_its_documents(docs, tmp_path, before, after):
    (path := tmp_path / "a.csv").write_text(TABLE + "8,9,Vole,It left the file.\n")
    storing.store(docs, read(path, before))
    absent = contents(docs)[-1]
    path.write_text(TABLE)
    report = storing.store(docs, read(path, after))
    assert (outcome(report), report.notes) == ((0, 3, 0), [])
    texts = [text for _, text in contents(docs)]
    assert (texts[:3], contents(docs)[3:]) == (["It swims.", "It wades.", "It digs."], [absent])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.csv", "title,text\nOtter,It swims.", "id,title,text\n7,Otter,It swims."),
        ("a.xml", "<a><text>It floats.</text></a>", "<a id='7'><text>It swims.</text></a>"),
        ("a.md", "---\nid: 6\n---\nIt floats.", "---\nid: 7\n---\nIt swims."),
    ],
)
def test_a_record_that_is_given_an_id_is_not_doubled(docs, tmp_path, name, before, after):
    for content in (before, after):
        (tmp_path / name).write_text(content)
        storing.store(docs, read(tmp_path / name))
    assert contents(docs) == [("7", "It swims.")]


def test_an_id_from_another_file_keeps_both_and_says_so(docs):
    report = storing.store(docs, rows("a.csv", ("1", "one")) + rows("b.csv", ("1", "uno")))
    assert [str(note) for note in report.notes] == [
        "b.csv, line 1: A document from another file has the id '1' and other content. "
        "Both are kept."
    ]
    storing.store(docs, rows("b.csv", ("1", "eins")))
    assert contents(docs) == [("1", "one"), ("1", "eins")]


def test_global_ids_replace_across_files_but_not_within_one(docs):
    collections.update(docs, global_ids=True)
    storing.store(docs, rows("a.csv", ("1", "one"), ("2", "two")))
    report = storing.store(docs, rows("b.csv", ("1", "uno"), ("2", "two"), ("2", "dos")))
    assert (outcome(report), report.warnings) == ((1, 1, 1), 1)
    assert contents(docs) == [("1", "uno"), ("2", "two"), ("2", "dos")]


def test_a_source_whose_documents_were_all_replaced_is_forgotten(docs):
    storing.store(docs, rows("a.csv", ("1", "one")))
    storing.store(docs, rows("b.csv", ("1", "uno")), global_ids=True)
    assert [source.name for source in docs.sources.all()] == ["b.csv"]


def test_rows_that_share_an_id_are_all_kept_and_can_be_edited(docs):
    first = storing.store(docs, rows("a.csv", ("1", "one"), ("1", "uno")))
    assert "An earlier row has the id '1'" in first.notes[0].reason
    second = storing.store(docs, rows("a.csv", ("1", "one"), ("1", "dos")))
    assert (outcome(second), second.warnings) == ((0, 1, 1), 1)
    assert contents(docs) == [("1", "one"), ("1", "dos")]


@pytest.mark.parametrize("global_ids", [False, True])
def test_files_of_one_name_in_two_folders_have_nothing_to_do_with_each_other(docs, global_ids):
    files = [Record(f"/{folder}/index.md", "", "index.md", "", folder) for folder in "ab"]
    report = storing.store(docs, files, global_ids=global_ids)
    assert (report.added, report.notes) == (2, [])


def test_a_key_is_never_used_again(docs):
    storing.store(docs, rows("a.csv", ("1", "one"), ("2", "two")))
    assert storing.delete_documents(docs, [2, 99]) == 1
    storing.store(docs, rows("a.csv", ("2", "two")))
    assert sorted(docs.documents.values_list("key", flat=True)) == [1, 3]
    assert docs.size == 2


def test_skips_are_counted_and_kept(docs):
    long_name = rows("x" * 3000, ("2", "two"))
    report = storing.store(docs, [Skipped("a.csv", "line 2", "Bad."), *long_name])
    assert (report.skipped, docs.size) == (2, 0)
    assert str(report.notes[0]) == "a.csv, line 2: Bad."


def test_another_writer_between_two_batches_is_noticed(docs, small_batches):
    def interfere(*_):
        storing.store(Collection.objects.get(), rows("a.csv", ("40", "theirs")))

    report = storing.store(docs, rows("a.csv", *((str(n), "ours") for n in range(45))), interfere)
    assert outcome(report) == (44, 1, 0)
    assert docs.documents.count() == Collection.objects.get().size == 45


def test_an_id_that_every_row_has_is_not_fetched_for_every_batch(docs, small_batches):
    with CaptureQueriesContext(connection) as queries:
        storing.store(docs, rows("a.csv", *(("same", f"text {n}") for n in range(200))))
    assert docs.size == 200
    assert sum('"record_id" IN' in query["sql"] for query in queries) == 1


ROWS = st.lists(
    st.tuples(st.sampled_from(["1", "2", None]), st.text("xy", min_size=1, max_size=4)), max_size=30
)
# A file and its rows. With no rows, it is deleted.
STEPS = st.lists(st.tuples(st.sampled_from("abc"), ROWS), max_size=6)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(STEPS, st.booleans(), st.sampled_from([2, 7, 100]))
def test_every_row_is_stored_once_and_no_file_takes_from_another(db, steps, global_ids, batch):
    with transaction.atomic(), patch.object(storing, "BATCH", batch):
        docs = collections.create("docs", global_ids=global_ids)
        for source, pairs in steps:
            before = holdings_of(docs) | {source: None}
            if pairs:
                storing.store(docs, rows(source, *pairs))
            else:
                delete_file(docs, source)
            after = holdings_of(docs)
            assert all(after.values())
            assert set(pairs) <= after.get(source, set())
            assert len(set().union(*after.values())) == docs.documents.count() == docs.size
            assert (global_ids and pairs) or after | {source: None} == before
            assert outcome(storing.store(docs, rows(source, *pairs))) == (0, 0, len(pairs))
        transaction.set_rollback(True)


def test_two_files_with_the_same_rows_can_both_be_read_anew(docs, tmp_path):
    (path := tmp_path / "table").write_text(TABLE)
    for name, id_column in [("a.csv", "id"), ("b.csv", "id"), ("b.csv", "ref"), ("a.csv", "ref")]:
        storing.store(docs, read(path, Columns(id=id_column, title="head"), name=name))
    expected = {("2", "It swims."), ("3", "It wades."), ("1", "It digs.")}
    assert (holdings_of(docs), docs.size) == ({"a.csv": expected, "b.csv": expected}, 3)
