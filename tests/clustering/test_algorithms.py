"""MajorClust against networkx, Group Average Link against a literal twin, and the F-measure."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from clustering.graph.group_average import group_average
from clustering.graph.majorclust import majorclust, two_step
from clustering.metrics import f_measure


def symmetric(weights):
    upper = np.triu(weights, 1)
    return (upper + upper.T).astype(np.float32)


def noise(seed, nodes=24, density=0.3):
    chance = np.random.default_rng(seed)
    return symmetric(chance.random((nodes, nodes)) * (chance.random((nodes, nodes)) < density))


def parts(groups):
    return sorted(np.flatnonzero(groups == group).tolist() for group in set(groups))


@pytest.mark.parametrize("seed", range(8))
def test_majorclust_finds_what_label_propagation_does(seed):
    planted = np.arange(24) % 3
    weights = np.random.default_rng(seed).uniform(0.8, 1, (24, 24))
    graph = symmetric(weights * (planted == planted[:, None]) + noise(seed) / 20)
    twin = nx.community.asyn_lpa_communities(nx.from_numpy_array(graph), "weight", seed=seed)

    assert parts(majorclust(graph, resolution=0)) == sorted(map(sorted, twin)) == parts(planted)


@pytest.mark.parametrize("seed", range(8))
def test_each_node_ends_where_it_is_attracted_most(seed):
    graph = noise(seed, density=0.15)
    groups = majorclust(graph, resolution=0)
    for node, group in enumerate(groups):
        attraction = np.bincount(groups, graph[node])
        assert attraction[group] == pytest.approx(attraction.max(), abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_no_move_raises_the_modularity_of_centred_majorclust(seed):
    graph = noise(seed)
    network, groups = nx.from_numpy_array(graph.astype(float)), majorclust(graph, resolution=1)
    reached = nx.community.modularity(network, parts(groups))
    for node, neighbour in network.to_directed().edges:
        moved = groups.copy()
        moved[node] = groups[neighbour]
        assert nx.community.modularity(network, parts(moved)) <= reached + 1e-5


def test_centring_keeps_a_dense_graph_from_collapsing():
    planted = np.arange(40) < 30
    graph = symmetric(0.5 + 0.4 * (planted == planted[:, None]))
    assert len(parts(majorclust(graph, resolution=0))) == 1
    assert parts(majorclust(graph, resolution=1)) == parts(planted)


def test_two_step_is_its_formula():
    graph = noise(0, density=0.6)
    degree = graph.sum(axis=1)
    steps = (graph + np.diag(0.2 * graph.max(axis=1))) * degree[:, None] ** -0.75 * degree**-0.5
    assert two_step(graph) == pytest.approx(symmetric(steps @ steps.T), abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_group_average_matches_a_literal_twin(seed):
    graph = noise(seed, nodes=14, density=1)
    levels = [[[node] for node in range(14)]]
    while len(level := levels[-1]) > 1:
        pair = max(combinations(level, 2), key=lambda pair: graph[np.ix_(*pair)].mean())
        levels.append([*(part for part in level if part not in pair), sorted(pair[0] + pair[1])])
    network = nx.from_numpy_array(graph.astype(float))

    best = max(levels, key=lambda level: nx.community.modularity(network, level))
    assert parts(group_average(graph)) == sorted(best)


def test_f_measure():
    classes = [{0, 1, 2}, {3}]
    assert f_measure(classes, classes) == 1
    assert f_measure(classes, []) == 0
    assert f_measure(classes, [{0, 1, 2, 3}]) == pytest.approx(3 / 4 * 6 / 7 + 1 / 4 * 2 / 5)
