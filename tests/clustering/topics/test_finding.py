import random

import numpy as np
import pytest

from clustering import Document
from clustering.topics import find_topics, lay_out, name_topics, split_topic, topics_of
from clustering.topics import texts as texts_module
from tests.clustering.topics.subjects import SUBJECTS, sample_of, texts


def walk(topics):
    for topic in topics:
        yield topic
        yield from walk(topic.clusters)


def test_each_subject_is_a_topic_with_its_own_name():
    made, subjects = texts(40)
    found = {topic.labels[0]: sorted(topic.documents) for topic in topics_of(made)}
    assert found == {
        name: np.flatnonzero(subjects == at).tolist() for at, name in enumerate(SUBJECTS)
    }


def test_children_share_out_their_parent_and_no_name_repeats():
    topics = list(walk(topics_of(texts(100)[0])))
    assert any(topic.clusters for topic in topics)
    for topic in topics:
        below = [document for child in topic.clusters for document in child.documents]
        assert len(topic.clusters) != 1 and len(topic.documents) >= 5
        assert not below or sorted(below) == sorted(topic.documents)
        family = [topic, *topic.clusters]
        assert len({each.labels[0].lower() for each in family}) == len(family)


def test_the_order_of_the_texts_does_not_matter():
    made = texts(30)[0]
    other = random.Random(1).sample(made, len(made))
    first, second = (
        [
            (topic.labels, sorted(each[at] for at in topic.documents))
            for topic in walk(topics_of(each))
        ]
        for each in (made, other)
    )
    assert first == second


def test_texts_beyond_the_sample_join_its_topics(monkeypatch):
    monkeypatch.setattr(texts_module, "MAX_SAMPLE", 300)
    monkeypatch.setattr(texts_module, "BATCH", 170)
    made, subjects = texts(70)
    topics = topics_of(made)
    assert [len(topic.documents) for topic in topics] == [70] * 10
    assert all(len(set(subjects[list(topic.documents)])) == 1 for topic in topics)


def test_vectors_tie_texts_that_share_no_word():
    subjects = np.arange(300) % 10
    vectors = np.eye(10)[subjects] + np.random.default_rng(0).normal(0, 0.1, (300, 10))
    topics = topics_of([f"word{number}x" for number in range(300)], vectors=vectors)
    assert sorted(sorted(set(subjects[list(t.documents)])) for t in topics) == [
        [n] for n in range(10)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_unequal_subjects_leave_no_catch_all_and_no_crumb(seed):
    chance = np.random.default_rng(seed)
    subjects = chance.zipf(1.6, 1200) % 60
    vectors = chance.normal(size=(60, 24))[subjects] + chance.normal(0, 0.4, (1200, 24))
    sizes = [len(t.documents) for t in topics_of([f"a{n}" for n in range(1200)], vectors=vectors)]
    assert 8 <= len(sizes) <= 25 and sum(sizes) == 1200
    assert max(sizes) <= 0.25 * 1200 and min(sizes) >= 0.01 * 1200


@pytest.mark.parametrize(
    "made",
    [[], ["cat"], [""] * 60, ["the of and"] * 60, ["one cat sleeps"] * 60, ["?!", "cat"] * 30],
)
def test_texts_with_nothing_to_tell_apart_are_no_error(made):
    sample = sample_of(made)
    found = find_topics(sample)
    assert all(topic.labels[0] for topic in found.topics)
    assert all(found.leaves[at] == -1 for at, text in enumerate(made) if "cat" not in text)
    places = lay_out(sample, found.leaves)
    assert places.shape == (len(made), 2) and ((places >= 0) & (places <= 1)).all()


def test_bad_input_is_refused():
    with pytest.raises(TypeError, match="not one string"):
        topics_of("cat")
    with pytest.raises(ValueError, match="one row for each"):
        topics_of([Document("cat", "")], vectors=np.ones((2, 3)))


def test_merged_subjects_are_split_and_named_again():
    made, subjects = texts(30)
    sample = sample_of(made)
    parts = split_topic(sample, np.flatnonzero(subjects < 3))
    assert sorted(sorted(set(subjects[part])) for part in parts) == [[0], [1], [2]]
    birds = np.flatnonzero(subjects == 0)
    assert name_topics(sample, [birds])[0][0] == "bird"
    assert name_topics(sample, [birds], taken=["Birds"])[0][0] in SUBJECTS["bird"].split()
