"""Topics are found once, and stay put as documents come and go."""

import json
import re
from collections import Counter

import pytest
from django.core.management import call_command

from searchui.jobs import queue
from searchui.jobs.progress import no_progress
from searchui.loading import collections, storing
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.topics import afresh, edits, finding, sampling, stage
from searchui.topics.grouping import NEW
from tests.corpus import records
from tests.searchui.topics.helpers import (
    homes,
    keys_of,
    later,
    members,
    seen,
    subjects,
    updated,
    volcanoes,
)


def test_every_document_is_in_a_topic_of_its_subject(sorted_mercury):
    topics = seen(sorted_mercury)
    assert sum(topic.size for topic in topics.top) == 240
    for topic in topics:
        held = members(sorted_mercury, topic.id)
        assert (len(held), len(subjects(held))) == (topic.size, 1)
    assert topics.points.min() >= 0 and topics.points.max() <= 1


def test_a_tiny_collection_has_none(load, capsys):
    tiny = load(records(each=5))
    assert updated(tiny) is None
    call_command("topics", tiny.name, "--json")
    assert json.loads(capsys.readouterr().out) == {"topics": []}


def test_documents_beyond_the_sample_join_it_in_batches(mercury, monkeypatch):
    monkeypatch.setattr(finding, "MAX_SAMPLE", 160)
    monkeypatch.setattr(sampling, "BATCH", 30)
    topics = updated(mercury)
    assert sum(topic.size for topic in topics.top) == 240
    assert all(len(subjects(members(mercury, topic.id))) == 1 for topic in topics.top)


def test_a_model_gives_topics_too(load, model):
    collection = load(records(each=20), model=model.name)
    queue.run_now(collection, Job.Kind.UPDATE, terms=False)
    before = homes(collection)
    load(later(2))
    stage.update(collection)  # without the new documents' vectors
    after = homes(collection)
    assert {id_: after[id_] for id_ in before} == before
    assert all(after.values())


def test_a_sketch_from_words_shows_at_once_and_gives_way_to_the_models_topics(client, load, model):
    collection = load(records(each=20), model=model.name)
    queue.enqueue(collection, Job.Kind.UPDATE, terms=False)
    polled = re.search(r'hx-get="(\S+topics=1)"', client.get("/c/docs/").text)[1]
    assert "HX-Refresh" not in client.get(polled)
    stage.sketch(collection, no_progress)
    assert "HX-Refresh" in client.get(polled)
    sketched = seen(collection).points
    assert queue.run_next()
    assert (seen(collection).points != sketched).any()
    assert stage.is_current(collection)


def test_a_later_load_moves_no_document_or_name(sorted_mercury, load):
    before, points = homes(sorted_mercury), seen(sorted_mercury).points
    load(later(5), "mercury")
    assert (updated(sorted_mercury).points[:240] == points).all()
    after = homes(sorted_mercury)
    assert {id_: after[id_] for id_ in before} == before
    tops = Counter(path[0][0] for id_, path in after.items() if id_ not in before)
    assert tops.pop(NEW, 0) <= 2
    assert all(len(subjects(members(sorted_mercury, top))) == 1 for top in tops)


def test_only_another_text_moves_a_document(sorted_mercury, load):
    before, rows = homes(sorted_mercury), records()
    retold = {"title": rows[3]["title"], "text": rows[3]["text"]}
    load([rows[0] | retold, *(row | {"pages": 0} for row in rows[1:])], "mercury")
    updated(sorted_mercury)
    after = homes(sorted_mercury)
    assert [id_ for id_ in before if before[id_] != after[id_]] == ["astronomy-0"]
    assert "music" in subjects(members(sorted_mercury, after["astronomy-0"][0][0]))


def test_a_new_subject_gathers_under_new_and_is_offered(sorted_mercury, load):
    load(volcanoes(3), "mercury")
    new = updated(sorted_mercury).top[-1]
    assert (new.id, new.name, new.size, new.children) == (NEW, "New", 3, [])

    load(volcanoes(17, 3), "mercury")
    [offer] = updated(sorted_mercury).by_id[NEW].children
    assert (offer.size, subjects(members(sorted_mercury, offer.id))) == (20, {"volcano"})

    edits.lift(sorted_mercury, offer.id)
    load(volcanoes(4, 20), "mercury")
    topics = updated(sorted_mercury)
    assert topics.by_id[offer.id] in topics.top
    assert topics.by_id[offer.id].size >= 23


def test_much_more_of_an_old_subject_is_no_new_one(sorted_mercury, load):
    load([row for row in later(50) if row["subject"] == "music"], "mercury")
    assert not any(topic.is_offered for topic in updated(sorted_mercury))


@pytest.mark.parametrize("edited", [False, True])
def test_a_doubled_collection_is_sorted_afresh_unless_it_was_edited(sorted_mercury, load, edited):
    if edited:
        edits.rename(sorted_mercury, 1, "Ours")
    load([*later(45), *volcanoes(59)], "mercury")
    assert NEW in updated(sorted_mercury).by_id
    load(volcanoes(1, 59), "mercury")
    topics = updated(sorted_mercury)
    assert (NEW in topics.by_id, bool(afresh.outgrown(sorted_mercury, topics))) == (edited, edited)


def test_a_deleted_document_is_gone_at_once(sorted_mercury):
    storing.delete_documents(sorted_mercury, keys_of(sorted_mercury, "music-1", "music-2"))
    assert sum(topic.size for topic in seen(sorted_mercury).top) == 238


@pytest.mark.parametrize("options", [{}, {"topics": False}])
def test_deleted_text_does_not_live_on_in_labels(load, options):
    secret = [row | {"text": f"Project Nightjar. {row['text']}"} for row in volcanoes(30)]
    secret = [row | {"title": "Project Nightjar"} for row in secret]
    collection = load([*records(each=30), *secret, *volcanoes(6, 30)])
    updated(collection)
    edits.make(collection, "Ours", keys_of(collection, *(row["id"] for row in secret[:9])))
    afresh.request(collection)
    before = updated(collection)

    def stored():
        rows = [*collection.topic_sets.all(), *collection.topic_edits.all()]
        return str([row.nodes for row in rows]).lower()

    assert "nightjar" in stored()
    collections.delete_documents(
        collection, collection.documents.filter(title__contains="Nightjar")
    )
    queue.run_now(collection, Job.Kind.UPDATE, terms=False, **options)
    assert "nightjar" not in stored()
    after = updated(collection)
    for topic in after:
        assert topic.name != f"Topic {topic.id}"
        if "volcano" not in subjects(members(collection, topic.id)):
            assert topic.name == before.by_id[topic.id].name


def test_a_deletion_changes_no_other_name_while_the_index_is_behind(sorted_mercury):
    before = {topic.id: topic.labels for topic in seen(sorted_mercury)}
    storing.delete_documents(sorted_mercury, keys_of(sorted_mercury, "music-1"))
    stage.forget(sorted_mercury)
    assert {topic.id: topic.labels for topic in seen(sorted_mercury)} == before


def test_a_banned_label_gives_way_to_the_next(sorted_mercury):
    first, second, *_ = seen(sorted_mercury).top[0].labels
    collections.update(sorted_mercury, banned_labels=first.upper())
    assert seen(sorted_mercury).top[0].name == second


def test_damaged_topics_are_found_again(sorted_mercury):
    before = homes(sorted_mercury)
    with edits.changing(sorted_mercury):
        sorted_mercury.topic_sets.update(places=b"damaged")
    assert seen(sorted_mercury) is None
    assert queue.run_next()
    assert homes(sorted_mercury) == before


def test_an_emptied_collection_starts_anew(sorted_mercury):
    edits.rename(sorted_mercury, 1, "Ours")
    collections.delete_documents(sorted_mercury, sorted_mercury.documents.all())
    assert updated(sorted_mercury) is None
    assert not Collection.objects.filter(topic_edits__isnull=False).exists()


def test_the_command_prints_a_tree_whose_topics_hold_their_subtopics(sorted_mercury, capsys):
    edits.rename(sorted_mercury, 1, "Ours")
    call_command("topics", "mercury", "--json", "--afresh")
    top = json.loads(capsys.readouterr().out)["topics"]
    assert sorted(id_ for t in top for id_ in t["documents"]) == sorted(homes(sorted_mercury))
    for topic in top:
        assert topic.keys() == {"id", "labels", "documents", "topics"}
        assert all({*part["documents"]} < {*topic["documents"]} for part in topic["topics"])
    call_command("topics", "mercury")
    assert "Ours" in capsys.readouterr().out
