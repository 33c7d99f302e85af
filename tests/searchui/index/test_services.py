"""Indexing and retrieval over a real database."""

import pytest
from django.core.management import call_command

from clustering.text import Language
from searchui.derived import indexing
from searchui.errors import Unavailable
from searchui.index.engine import NoIndexError
from searchui.index.profile import Profile
from searchui.ingest import record_from_mapping
from searchui.jobs import queue
from searchui.loading import collections, storing
from searchui.models import Collection
from searchui.sources import retrieval
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource

QUERIES = [
    "mercury",
    "",
    "planet -venus",
    "why does the toxic planet sing",
    '"solar system" pages:>99',
]


def answers(collection):
    lists = [StoredSource(collection).search(Question(text, 50)) for text in QUERIES]
    return [(found.total, found.keys, found.scores, found.facets({})) for found in lists]


def total(collection, text):
    return StoredSource(collection).search(Question(text, 1)).total


def store(collection, *rows):
    storing.store(collection, map(record_from_mapping, rows))


def test_results_are_the_same_after_changes_and_after_reindex(mercury, capsys):
    store(mercury, {"id": "music-1", "text": "A quasar, and no planet."}, {"text": "New quasar"})
    storing.delete_documents(mercury, range(10, 40))
    assert not indexing.is_current(mercury)
    indexing.sync(mercury)
    assert indexing.is_current(mercury)
    assert (total(mercury, "quasar"), total(mercury, "")) == (2, mercury.documents.count())

    before = answers(mercury)
    call_command("reindex", "mercury")
    assert "Indexed 211 documents" in capsys.readouterr().out
    assert answers(mercury) == before


def test_batches_of_any_size_give_the_same_index(mercury, monkeypatch):
    before = answers(mercury)
    monkeypatch.setattr(indexing, "BATCH_BYTES", 9000)
    indexing.rebuild(mercury)
    assert answers(mercury) == before


def test_an_index_that_is_behind_answers_and_gets_a_job(mercury):
    store(mercury, {"text": "quasar"})
    assert total(mercury, "quasar") == total(mercury, "quasar") == 0
    assert mercury.jobs.count() == 1
    assert queue.run_next()
    assert total(mercury, "quasar") == 1


def test_a_missing_index_is_rebuilt_and_the_reader_is_told(mercury):
    before = answers(mercury)
    indexing.drop(mercury)
    with pytest.raises(Unavailable, match="being built"):
        total(mercury, "planet")
    assert queue.run_next()
    assert answers(mercury) == before


def test_a_cancelled_rebuild_keeps_the_old_index(mercury):
    def cancel(stage, done, count):
        if done == count:
            raise KeyboardInterrupt

    before = answers(mercury)
    with pytest.raises(KeyboardInterrupt):
        indexing.rebuild(mercury, cancel)
    assert answers(mercury) == before


def test_changes_made_during_a_sync_are_taken_up_by_the_next(mercury):
    def change(stage, done, count):
        if done == count:
            store(mercury, {"id": "music-1", "text": "quasar"})
            storing.delete_documents(mercury, [1])

    indexing.rebuild(mercury, change)
    indexing.sync(mercury)
    assert (total(mercury, "quasar"), total(mercury, "")) == (1, 239)


def test_another_language_needs_another_index(load):
    collection = load([{"text": "Die Häuser"}])
    assert total(collection, "haus") == 0
    collections.update(collection, language="de")
    with pytest.raises(Unavailable):
        total(collection, "haus")
    indexing.sync(collection)
    assert total(collection, "haus") == 1


def test_an_index_of_an_earlier_release_answers_until_a_job_has_replaced_it(load, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(Profile, "analyzer", "en.4.3")
        earlier.setattr(indexing, "get_language", lambda code: Language(code, respells=False))
        collection = load([{"text": "Two children"}, {"text": "One child"}])
    assert retrieval.totals(collection, ["children", '"two children"']) == [1, 1]
    assert queue.run_next()
    assert retrieval.totals(collection, ["children", '"two child"']) == [2, 1]


def test_an_index_ahead_of_its_database_is_rebuilt(load):
    collection = load([{"id": "a", "text": "fox"}])
    version = collection.version
    load([{"id": "b", "text": "fox"}])
    collection.documents.filter(record_id="b").delete()
    Collection.objects.update(version=version)
    indexing.sync(collection)
    assert total(collection, "fox") == 1


def test_a_new_collection_is_empty_and_not_unavailable(db):
    assert total(collections.create("new"), "fox") == 0


def test_a_deleted_collection_gets_no_index(mercury):
    Collection.objects.all().delete()
    indexing.drop(mercury)
    indexing.sync(mercury)
    with pytest.raises(NoIndexError):
        indexing.engine_of(mercury).reader()


def test_similar_documents_share_the_subject(mercury):
    document = mercury.documents.get(record_id="music-1")
    keys = retrieval.similar(mercury, document, 5)
    subjects = [other.fields["subject"] for other in mercury.documents.filter(key__in=keys)]
    assert subjects == ["music"] * 5
    assert document.key not in keys


def test_only_what_was_asked_for_is_marked(mercury):
    [marked] = retrieval.mark(mercury, "the plan* -venus", ["The planet Venus, a god"], ["gods"])
    assert [pair for pair in marked if pair[1]] == [("planet", "match"), ("god", "phrase")]
