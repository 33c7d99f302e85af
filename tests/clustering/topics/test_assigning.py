import numpy as np
import pytest
from scipy.spatial import KDTree

from clustering.topics import MIN_FIT, assign, gather, lay_out, locate, place
from tests.clustering.topics.subjects import VOLCANO, analysed, sample_of, texts


@pytest.fixture(scope="module")
def known():
    made, subjects = texts(40)
    return sample_of(made), subjects * 1000 + 7  # any numbers will do


def test_later_documents_join_their_subject_and_fit(known):
    sample, leaves = known
    made, subjects = texts(5, seed=1)
    found = assign(sample, leaves, locate(sample, analysed(made)))
    assert found.leaves.tolist() == (subjects * 1000 + 7).tolist()
    assert found.fit.min() >= MIN_FIT and found.typical.min() > 0.4


def test_a_document_is_assigned_alike_in_any_company(known):
    sample, leaves = known
    made = texts(30, seed=1)[0][:30]  # all say "bird"
    alone, together = (
        assign(sample, leaves, locate(sample, analysed(m))) for m in (made[:1], made)
    )
    assert np.allclose(np.array(alone)[:, 0], np.array(together)[:, 0], atol=1e-5)


def test_a_new_subject_does_not_fit(known):
    sample, leaves = known
    made = [text + " A bird." for text in texts(10, VOLCANO)[0]] + ["", "zebra"]
    found = assign(sample, leaves, locate(sample, analysed(made)))
    assert found.fit.max() < MIN_FIT
    assert found.leaves[-2:].tolist() == [-1, -1]


def test_only_documents_that_are_alike_are_gathered():
    sample = sample_of(texts(40)[0] + texts(12, VOLCANO)[0])
    odd = np.r_[0:400:9, 400:412]
    assert [group.tolist() for group in gather(sample, odd)] == [list(range(400, 412))]


def test_on_the_map_the_nearest_share_a_subject(known):
    sample, leaves = known
    places = lay_out(sample, np.zeros_like(leaves))  # with no hint from topics
    assert np.array_equal(places, lay_out(sample, np.zeros_like(leaves)))
    assert (leaves[KDTree(places).query(places, 11)[1]] == leaves[:, None]).mean() > 0.98

    located = locate(sample, analysed(texts(5, seed=1)[0]))
    chosen = assign(sample, leaves, located).leaves
    added = place(places, leaves, located, chosen)
    assert np.array_equal(leaves[KDTree(places).query(added)[1]], chosen)
