import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from hierarchy.components import Components
from hierarchy.concepts import coverages, decompose, nearest_concepts, validity_ranks
from hierarchy.correlation import cut_passages, pearson, supplement
from tests.hierarchy import twin
from tests.hierarchy.corpus import all_pairs, nonzero, topical_counts, topical_passages


def fast_sweep(similarity):
    coordinates, pairs = decompose(similarity.copy()), all_pairs(len(similarity))
    ranks = validity_ranks(coordinates)
    nearest = set(map(tuple, nearest_concepts(coordinates, ranks).tolist()))
    return ranks.tolist(), nonzero(pairs, coverages(coordinates, ranks, pairs)), nearest


def assert_agrees_with_the_literal_sweep(similarity):
    ranks, coverage, nearest = twin.sweep(similarity)
    assert fast_sweep(similarity) == (ranks, pytest.approx(coverage), nearest)


@settings(max_examples=15)
@given(st.integers(2, 9), st.integers(0, 1000))
def test_the_fast_sweep_agrees_with_the_literal_one(topics, seed):
    counts = topical_counts(10 * topics, 600, seed)
    assert_agrees_with_the_literal_sweep(np.corrcoef(counts.toarray().T))


def test_it_agrees_across_several_chunks_of_rows(monkeypatch):
    monkeypatch.setattr("hierarchy.concepts._ROWS", 32)
    assert_agrees_with_the_literal_sweep(np.corrcoef(topical_counts(150, 2000, 1).toarray().T))


@settings(max_examples=15)
@given(st.integers(2, 40), st.integers(0, 1000))
def test_any_symmetric_matrix_will_do(size, seed):
    values = np.random.default_rng(seed).normal(size=(size, size))
    assert_agrees_with_the_literal_sweep(values + values.T + np.eye(size))


def test_terms_that_always_occur_together_are_never_valid_and_no_concepts():
    counts = topical_counts(30, 500).toarray()
    ranks, coverage, _ = fast_sweep(pearson(sparse.csr_array(np.c_[counts, counts[:, 0]])))
    assert ranks[0] == ranks[30] == max(ranks)
    assert not {0, 30} & {concept for _, concept in coverage}


def test_terms_outside_the_matrix_get_the_figures_of_a_literal_sweep():
    passages = topical_passages(45, 15, 900)
    whole = np.corrcoef(sparse.hstack((passages.inside, passages.outside)).toarray().T)
    _, coverage, nearest = twin.sweep(whole[:45, :45], whole[45:, :45])
    components, pairs = Components(passages), all_pairs(60)
    assert nonzero(pairs, components.coverage(pairs)) == pytest.approx(coverage)
    links = set(map(tuple, components.links().tolist()))
    assert {pair for pair in nearest if pair[0] < 45} < links < set(coverage)
    assert any(term >= 45 for term, _ in links)


def test_a_copy_of_a_term_lands_on_that_term():
    counts = topical_counts(100, 900)
    coordinates = decompose(pearson(counts))
    assert supplement(counts, counts, coordinates) == pytest.approx(coordinates, abs=1e-4)


@pytest.mark.parametrize("matrix", [np.eye(5), np.zeros((5, 5)), -np.eye(5), np.ones((5, 5))])
def test_a_matrix_without_structure_gives_no_links(matrix):
    assert fast_sweep(matrix)[1:] == ({}, set())


def test_pearson_is_numpys():
    counts = topical_counts(40, 300)
    assert pearson(counts) == pytest.approx(np.corrcoef(counts.toarray().T), abs=1e-5)


def test_a_constant_column_correlates_with_nothing():
    counts = sparse.csr_array(np.array([[1, 0, 2], [1, 0, 0], [1, 0, 1]], np.float32))
    assert pearson(counts) == pytest.approx(np.diag([0, 0, 1]), abs=1e-6)


def test_passages_hold_25_terms_and_never_span_documents():
    document = np.repeat([0, 3, 4], [60, 25, 1])
    assert np.bincount(cut_passages(document)).tolist() == [25, 25, 10, 25, 1]


def test_terms_outside_the_matrix_take_up_no_room_in_a_passage():
    counted = np.array([0, 1, 0, 1, 0, 1, 0, 0], bool)
    passages = cut_passages(np.array([0, 0, 0, 0, 0, 0, 0, 1]), counted, size=2)
    assert passages.tolist() == [0, 0, 0, 0, 0, 1, 1, 2]
