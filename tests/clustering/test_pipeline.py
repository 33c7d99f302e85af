import json
import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustering import (
    ALGORITHMS,
    GRANULARITIES,
    SIMILARITIES,
    Document,
    Options,
    Vectors,
    cluster,
    shared_phrases,
)
from clustering.text import Analysis, analyze, get_language
from tests import corpus
from tests.clustering.lists import SUBJECTS, blocks, labels, members, phrases, results

EVERY_METHOD = [
    Options(similarity=similarity, algorithm=algorithm, paper=paper)
    for similarity, algorithm, paper in product(SIMILARITIES, ALGORITHMS, [False, True])
]
FACETS = {
    "cat": "cubs litter birth den nursing weaning gestation mating",
    "cat ": "prey ambush bite caiman capybara stalking skull deer",
}
MERCURY = [Document(record["title"], record["text"]) for record in corpus.records()]


def by_text(categories, documents):
    return [
        (each.labels, [documents[at] for at in each.documents], by_text(each.clusters, documents))
        for each in categories
    ]


def test_each_meaning_is_a_category_named_for_its_kind():
    found = cluster(results(), "jaguar")
    assert members(found) == blocks(12, 12, 12)
    assert labels(found) == ["car", "cat", "guitar"]
    assert all(len(category.labels) > 1 for category in found)


@pytest.mark.parametrize("options", EVERY_METHOD)
def test_every_method_keeps_subjects_apart(options):
    found = cluster(results(), "jaguar", options=options)
    assert len(found) >= 3
    assert all(len({at // 12 for at in category.documents}) == 1 for category in found)


@pytest.mark.parametrize(
    "documents",
    [
        [],
        ["a wild cat"],
        ["a wild cat", "a tame cat"],
        [""] * 9,
        ["the of and"] * 4 + ["!?"],
        ["The same story about a wild cat."] * 30,
        ["apples", "trains", "violins", "glaciers"],
    ],
)
def test_nothing_is_invented(documents):
    for options in EVERY_METHOD:
        assert cluster(documents, options=options) == []


def test_one_meaning_alone_gives_its_facets():
    assert members(cluster(results(subjects=FACETS), "jaguar")) == blocks(12, 12)


def test_a_dominant_meaning_stays_whole_with_its_facets_beneath():
    documents = results(20, FACETS) + results(6, {"car": SUBJECTS["car"]})
    cats, cars = cluster(documents, "jaguar")
    assert members([cats, cars]) == blocks(40, 6)
    assert members(cats.clusters) == blocks(20, 20)
    assert cats.labels[0] == "cat"
    assert "cat" not in phrases(cats.clusters)


@pytest.mark.parametrize("documents", [results(), MERCURY, results(250)])
def test_order_does_not_matter(documents):
    documents = list(dict.fromkeys(documents))
    shuffled = random.Random(1).sample(documents, len(documents))
    assert by_text(cluster(shuffled), shuffled) == by_text(cluster(documents), documents)


def test_a_long_list_gets_the_categories_of_the_exact_method():
    documents = results(300)
    exact = cluster(documents, "jaguar", options=Options(exact=True))
    assert members(cluster(documents, "jaguar")) == members(exact) == blocks(300, 300, 300)


def test_the_least_typical_result_comes_last():
    stranger = Document("", "A tax guide for a jaguar dealer, with forms, deadlines and brakes.")
    [cars] = [each for each in cluster([*results(), stranger], "jaguar") if 12 in each.documents]
    assert cars.documents[-1] == 36


def test_granularity_changes_the_number_of_categories():
    counts = [len(cluster(MERCURY, options=Options(granularity=step))) for step in GRANULARITIES]
    assert counts == sorted(counts)
    assert counts[0] < counts[2] == 4 < counts[3] < counts[4]


def test_limits_on_number_and_size():
    documents = results()[8:]
    assert members(cluster(documents, options=Options(min_size=5))) == blocks(4, 12, 12)[1:]
    assert len(cluster(documents, options=Options(max_clusters=1))) == 1


@pytest.mark.parametrize("power", [2, 3])
@pytest.mark.parametrize("each", [6, 150])
def test_vectors_tie_results_that_share_no_word(each, power):
    chance = random.Random(0)
    documents = ["".join(chance.choices("bcdfgklmnp", k=12)) for _ in range(3 * each)]
    values = np.repeat(np.eye(3), each, axis=0)
    values[0] = 0
    found = cluster(documents, vectors=[Vectors(values, 0.6, power)])
    assert members(found) == [list(range(1, each)), *blocks(each, each, each)[1:]]


def test_a_stored_analysis_gives_the_same_categories():
    english = get_language("en")
    dumps = [analyze([document], english).dump()[0] for document in MERCURY]
    assert cluster(Analysis.load(MERCURY, english, dumps), "mercury") == cluster(MERCURY, "mercury")


def test_shared_phrases_are_in_the_result_and_in_its_category():
    documents = results()
    found = shared_phrases(analyze(documents, get_language("en")), 3, range(12), "jaguar")
    assert found[0] == "cat"
    for phrase in found:
        assert phrase in documents[3].whole()
        assert sum(phrase in document.whole() for document in documents[:12]) > 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cluster(["a"], language="klingon"), "The codes are: af, ar"),
        (lambda: cluster("one text"), "list of results"),
        (lambda: cluster([None]), "string or a clustering.Document"),
        (lambda: cluster([""] * 50_001), "50,000 results"),
        (lambda: cluster(results(), vectors=[Vectors(np.ones((2, 2)), 0.5)]), "one row for each"),
        (lambda: cluster(results(), vectors=[Vectors(np.full((36, 2), np.nan), 0.5)]), "finite"),
        (lambda: Options(similarity="jaccard"), "hybrid, cos"),
        (lambda: Options(hybrid_lambda=2), "between 0 and 1"),
    ],
)
def test_bad_input_gets_a_plain_message(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


PIECES = "cat/Dog/OWL/the/of/is/a/7/C++/é/水星/ア/\x00/\ud800/-/|/./,/'s/ / / /\n\n"
pieces = st.sampled_from(PIECES.split("/"))
text = st.lists(pieces, max_size=25).map("".join)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.builds(Document, text, text), max_size=25),
    text,
    st.sampled_from(["en", "zh"]),
    st.sampled_from(EVERY_METHOD),
)
def test_any_list_gives_disjoint_labelled_categories(documents, query, language, options):
    found = cluster(documents, query, language, options)
    positions = [at for category in found for at in category.documents]
    assert len(set(positions)) == len(positions)
    assert set(positions) <= set(range(len(documents)))
    assert len(set(labels(found))) == len(found)
    assert all(phrases(found))
    for category in found:
        assert all(set(part.documents) < set(category.documents) for part in category.clusters)
        json.dumps(category.as_dict())
