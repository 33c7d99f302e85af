import random

import numpy as np
import pytest

from clustering.embeddings import DEFAULT_MODEL
from clustering.topics import breadth, name_topics, prepare, topics_of
from tests.clustering.topics.subjects import SUBJECTS, analysed, sample_of, texts

SPORTS = {
    "tennis": "racket serve volley Wimbledon baseline",
    "golf": "putter fairway caddie bunker birdie",
    "swimming": "pool goggles backstroke lane freestyle",
    "boxing": "gloves ring knockout jab heavyweight",
    "skiing": "slope snow slalom poles downhill",
    "cycling": "bicycle pedal helmet peloton saddle",
}


def test_the_model_names_each_subject(model):
    made, subjects = texts(20)
    for topic in topics_of(made, model=DEFAULT_MODEL):
        [subject] = set(subjects[list(topic.documents)])
        name, words = list(SUBJECTS.items())[subject]
        assert set(topic.labels[0].split(", ")) <= {name, *words.split()}


def test_a_broad_group_is_named_by_what_all_its_parts_are(model, monkeypatch):
    chance = random.Random(0)
    sports = [
        f"The {name} and the {', the '.join(chance.sample(words.split(), 3))}."
        + " A sport." * (number < 2)
        for name, words in SPORTS.items()
        for number in range(50 if name == "tennis" else 20)
    ]
    others = texts(20, {name: words for name, words in SUBJECTS.items() if name != "football"})[0]
    analysis = analysed(sports + others)
    sample = prepare(analysis, model.encode(analysis.documents), model)
    group = np.arange(len(sports))
    assert name_topics(sample, [group])[0][0].startswith("sport")
    monkeypatch.setattr(breadth, "ONE_SUBJECT", 9)
    assert not name_topics(sample, [group])[0][0].startswith("sport")


@pytest.mark.parametrize("made", [["the of and"] * 9, ["one cat sleeps"] * 9, [""] * 9])
def test_groups_with_nothing_to_tell_them_apart_get_distinct_names(made):
    groups = [np.arange(3), np.arange(3, 9), np.arange(0)]
    names = [labels[0].lower() for labels in name_topics(sample_of(made), groups, ["Other"])]
    assert all(names) and len({*names, "other"}) == 4
