import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from clustering import Options
from clustering.embeddings import unit
from clustering.graph.neighbours import nearest
from clustering.graph.pair_similarity import pair_similarities
from clustering.graph.similarity import similarities, unit_weights
from clustering.graph.sparse_majorclust import sparse_majorclust
from tests.clustering.topics.subjects import sample_of, texts


@pytest.mark.parametrize(("points", "count"), [(1, 3), (2, 1), (9, 20), (41, 40), (700, 13)])
def test_the_nearest_are_those_of_a_full_sort(points, count):
    chance = np.random.default_rng(points)
    values = unit(chance.standard_normal((points, 6)))
    words = csr_array(random_array((points, 30), density=0.1, rng=chance, dtype=np.float32))
    full = values @ values.T + (words @ words.T).toarray()
    np.fill_diagonal(full, -9)
    index, similarity = nearest(values, count, words=(words, csr_array(words.T)))
    expected = -np.sort(-full, axis=1)[:, : min(count, points - 1)]
    assert np.allclose(similarity, expected, atol=1e-5)
    assert np.allclose(np.take_along_axis(full, index, axis=1), expected, atol=1e-5)


def test_chosen_pairs_have_the_similarity_of_the_categories():
    edges = sample_of(texts(6)[0]).tree.edges
    others = np.random.default_rng(0).integers(len(edges.size), size=(len(edges.size), 30))
    weights = unit_weights(edges)
    found = pair_similarities(edges, weights, others.astype(np.int32), Options.hybrid_lambda)
    found[others == np.arange(len(others))[:, None]] = 0
    expected = np.take_along_axis(similarities(edges, Options()), others, axis=1)
    assert expected.any() and np.allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("resolution", [0.5, 1, 3])
def test_modularity_is_as_high_as_louvain_reaches(resolution):
    graph = nx.planted_partition_graph(12, 25, 0.4, 0.02, seed=1)
    groups = sparse_majorclust(nx.to_scipy_sparse_array(graph), resolution)
    ours = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    theirs = nx.community.louvain_communities(graph, resolution=resolution, seed=1)
    scores = [nx.community.modularity(graph, p, resolution=resolution) for p in (ours, theirs)]
    assert scores[0] >= scores[1] - 0.01
