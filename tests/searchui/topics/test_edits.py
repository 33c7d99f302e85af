"""The staff's steps: what each does, that it can be undone, and what it survives."""

import random

import pytest
from django.contrib.auth.models import User

from searchui.errors import UserError
from searchui.jobs import queue
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.operations import backup
from searchui.topics import afresh, edits
from searchui.topics.grouping import LEVELS, NEW
from tests.searchui.topics.helpers import (
    homes,
    keys_of,
    later,
    members,
    seen,
    subjects,
    top_of,
    updated,
    volcanoes,
)


def found_afresh(collection):
    afresh.request(collection)
    updated(collection)
    afresh.adopt(collection)
    return updated(collection)


def mixed_topic(collection):
    """Make a topic without subtopics of the music and the chemistry."""
    keys = collection.documents.filter(record_id__regex="^(music|chem)").values_list("key")
    made = edits.make(collection, "Mixed", [key for [key] in keys])
    updated(collection)
    return made.topic


def test_a_merged_topic_takes_documents_and_keeps_the_address(sorted_mercury, load):
    music, gods = top_of(sorted_mercury, "music-0"), top_of(sorted_mercury, "mythology-0")
    both = members(sorted_mercury, music) | members(sorted_mercury, gods)
    edits.merge(sorted_mercury, music, gods)
    assert members(sorted_mercury, gods) == both
    assert seen(sorted_mercury).find(music).id == gods
    load(later(10), "mercury")
    assert music not in updated(sorted_mercury).by_id


def test_a_split_parts_the_subjects_now_and_later(sorted_mercury, load):
    mixed = mixed_topic(sorted_mercury)
    parts = [id_ for id_, _, _ in edits.split(sorted_mercury, mixed).nodes]
    load(later(3), "mercury")
    assert mixed not in updated(sorted_mercury).by_id
    held = [members(sorted_mercury, part) for part in parts]
    assert sum(map(len, held)) >= 124
    assert all(len(subjects(ids)) == 1 for ids in held)


def test_hidden_topics_leave_their_documents_in_none(sorted_mercury):
    music = top_of(sorted_mercury, "music-0")
    held = members(sorted_mercury, music)
    edits.hide(sorted_mercury, music)
    assert {id_ for id_, path in homes(sorted_mercury).items() if not path} == held
    edits.move(
        sorted_mercury, keys_of(sorted_mercury, "music-0"), top_of(sorted_mercury, "chemistry-0")
    )
    assert top_of(sorted_mercury, "music-0") == top_of(sorted_mercury, "chemistry-0")


@pytest.mark.parametrize("described", [False, True])
def test_like_documents_join_a_made_topic_now_and_later(sorted_mercury, load, described):
    load(volcanoes(20), "mercury")
    updated(sorted_mercury)
    if described:
        made = edits.make(sorted_mercury, description="volcano eruptions and lava")
    else:
        made = edits.make(sorted_mercury, "Fire", keys_of(sorted_mercury, "volcano-1", "volcano-2"))
    assert seen(sorted_mercury).by_id[made.topic].size == (0 if described else 2)
    assert queue.run_next()
    first = members(sorted_mercury, made.topic)
    assert (len(first) >= 8, subjects(first)) == (True, {"volcano"})

    load([*volcanoes(10, 20), *later(3)], "mercury")
    updated(sorted_mercury)
    joined = members(sorted_mercury, made.topic) - first
    assert (len(joined) >= 3, subjects(joined)) == (True, {"volcano"})
    assert not joined & {row["id"] for row in volcanoes(20)}


def test_a_description_of_nothing_here_gathers_nothing(sorted_mercury):
    made = edits.make(sorted_mercury, description="zzyzx")
    assert updated(sorted_mercury).by_id[made.topic].size == 0


@pytest.mark.parametrize("seed", range(3))
def test_any_steps_keep_a_sound_tree_and_are_undone_in_any_order(sorted_mercury, seed):
    chance, collection, before = random.Random(seed), sorted_mercury, homes(sorted_mercury)

    def check():
        topics, placed = seen(collection), homes(collection)
        assert sum(top.size for top in topics.top) == sum(map(bool, placed.values()))
        assert max(map(len, placed.values())) <= LEVELS
        return list(topics.by_id)

    for _ in range(14):
        ids, keys = check(), chance.sample(range(1, 241), 5)
        one, other = chance.choice(ids), chance.choice(ids)
        step, *given = chance.choice(
            [
                (edits.rename, one, "Ours"),
                (edits.merge, one, other),
                (edits.split, one),
                (edits.lift, one),
                (edits.hide, one),
                (edits.move, keys, one),
                (edits.make, "Made", keys),
            ]
        )
        try:
            step(collection, *given)
        except UserError:
            continue
    steps = edits.history(collection)
    assert len(steps) > 5
    for step in chance.sample(steps, len(steps)):
        check()
        edits.undo(collection, step.edit.pk)
    assert homes(collection) == before


def test_bad_steps_are_refused(sorted_mercury, load):
    load(volcanoes(2), "mercury")
    updated(sorted_mercury)
    for step, *given, reason in [
        (edits.rename, 1, " ", "name"),
        (edits.rename, 1, "x" * 101, "name"),
        (edits.rename, 9999, "x", "no topic"),
        (edits.hide, NEW, "cannot be edited"),
        (edits.merge, 1, 1, "into itself"),
        (edits.lift, 1, "already"),
        (edits.move, [], 1, "Choose"),
        (edits.move, [9999], 1, "gone"),
        (edits.make, "x", "Choose"),
        (edits.undo, 9999, "no such step"),
    ]:
        with pytest.raises(UserError, match=reason):
            step(sorted_mercury, *given)
    assert edits.history(sorted_mercury) == []


def test_finding_afresh_shows_first_and_keeps_names_and_moves(sorted_mercury, load):
    collection = sorted_mercury
    gods, metals = top_of(collection, "mythology-0"), top_of(collection, "chemistry-0")
    edits.rename(collection, gods, "Our gods")
    move = edits.move(collection, keys_of(collection, "music-0"), metals)
    load([*later(30), *volcanoes(50)], "mercury")
    afresh.request(collection)
    updated(collection)
    before, preview = homes(collection), afresh.preview(collection)
    assert NEW in seen(collection).by_id

    afresh.adopt(collection)
    topics, after = updated(collection), homes(collection)
    assert [change.after.id for change in preview.changes if change.after] == [
        t.id for t in topics.top
    ]
    assert preview.moved == sum(before[id_][0][0] != after[id_][0][0] for id_ in before)
    assert NEW not in topics.by_id
    assert topics.by_id[gods].name == "Our gods"
    assert subjects(members(collection, gods)) == {"mythology"}
    assert after["music-0"][-1][0] == metals

    afresh.go_back(collection)
    assert homes(collection) == before
    found_afresh(collection)
    edits.undo(collection, move.pk)
    assert subjects(members(collection, top_of(collection, "music-0"))) == {"music"}


def test_a_named_topic_without_an_heir_is_kept_as_it_was(sorted_mercury, load):
    music = top_of(sorted_mercury, "music-0")
    held = members(sorted_mercury, music)
    edits.rename(sorted_mercury, music, "Our music")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("searchui.topics.succession.SAME_TOPIC", 2)
        topics = found_afresh(sorted_mercury)
    assert (topics.by_id[music].name, members(sorted_mercury, music)) == ("Our music", held)
    assert sum(top.size for top in topics.top) == 240


def test_steps_survive_a_rebuild_a_backup_and_a_restore(sorted_mercury, tmp_path):
    edits.rename(sorted_mercury, top_of(sorted_mercury, "astronomy-0"), "Ours")
    first = homes(sorted_mercury)
    edits.split(sorted_mercury, mixed_topic(sorted_mercury))
    edits.hide(sorted_mercury, top_of(sorted_mercury, "mythology-0"))
    before = homes(sorted_mercury)
    queue.run_now(sorted_mercury, Job.Kind.UPDATE, rebuild=True, terms=False)
    assert homes(sorted_mercury) == before

    backup.write(tmp_path / "site.zip")
    sorted_mercury.documents.all().delete()
    Collection.objects.all().delete()
    User.objects.all().delete()
    backup.restore(tmp_path / "site.zip")
    restored = Collection.objects.get()
    for step in edits.history(restored)[:3]:
        edits.undo(restored, step.edit.pk)
    assert homes(restored) == first
