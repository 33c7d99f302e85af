import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from hierarchy.concepts import decompose, find_concepts
from hierarchy.correlation import cut_passages, pearson
from tests.hierarchy import twin
from tests.hierarchy.corpus import topical_counts


def assert_agrees_with_the_literal_sweep(similarity):
    ranks, coverage = twin.sweep(similarity)
    found = find_concepts(decompose(similarity.copy()))
    assert found.ranks.tolist() == ranks
    pairs = zip(found.term.tolist(), found.concept.tolist(), strict=True)
    assert dict(zip(pairs, found.coverage.tolist(), strict=True)) == pytest.approx(coverage)


@settings(max_examples=15)
@given(st.integers(2, 9), st.integers(0, 1000))
def test_the_fast_sweep_agrees_with_the_literal_one(topics, seed):
    counts = topical_counts(10 * topics, 600, seed)
    assert_agrees_with_the_literal_sweep(np.corrcoef(counts.toarray().T))


def test_it_agrees_across_several_chunks_of_rows(monkeypatch):
    monkeypatch.setattr("hierarchy.concepts._ROWS", 32)
    assert_agrees_with_the_literal_sweep(np.corrcoef(topical_counts(150, 2000).toarray().T))


@settings(max_examples=15)
@given(st.integers(2, 40), st.integers(0, 1000))
def test_any_symmetric_matrix_will_do(size, seed):
    values = np.random.default_rng(seed).normal(size=(size, size))
    assert_agrees_with_the_literal_sweep(values + values.T + np.eye(size))


def test_terms_that_always_occur_together_are_never_valid_and_no_concepts():
    counts = topical_counts(30, 500).toarray()
    coordinates = decompose(pearson(sparse.csr_array(np.column_stack((counts, counts[:, 0])))))
    found = find_concepts(coordinates)
    assert found.ranks[0] == found.ranks[30] == coordinates.shape[1] + 1
    assert not {0, 30} & set(found.concept.tolist())


@pytest.mark.parametrize("matrix", [np.eye(5), np.zeros((5, 5)), -np.eye(5), np.ones((5, 5))])
def test_a_matrix_without_structure_gives_no_links(matrix):
    assert len(find_concepts(decompose(matrix)).term) == 0


def test_pearson_is_numpys():
    counts = topical_counts(40, 300)
    assert pearson(counts) == pytest.approx(np.corrcoef(counts.toarray().T), abs=1e-5)


def test_a_constant_column_correlates_with_nothing():
    counts = sparse.csr_array(np.array([[1, 0, 2], [1, 0, 0], [1, 0, 1]], np.float32))
    assert pearson(counts) == pytest.approx(np.diag([0, 0, 1]), abs=1e-6)


def test_passages_hold_25_terms_and_never_span_documents():
    document = np.repeat([0, 3, 4], [60, 25, 1])
    assert np.bincount(cut_passages(document)).tolist() == [25, 25, 10, 25, 1]
