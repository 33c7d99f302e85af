"""The grain, merging, settling and label scores, each by itself."""

import networkx as nx
import numpy as np
import pytest

from clustering import Document, Options
from clustering.graph import grain
from clustering.graph.merging import merge_attracted, merge_down_to, merge_meanings
from clustering.graph.settling import SELF_SIMILARITY, attraction_of, drop_strays, settle
from clustering.graph.similarity import keep_nearest
from clustering.graph.suffix_tree import suffix_tree
from clustering.labels.choosing import Labeller
from clustering.labels.scores import ARTICLES, SNIPPETS, sample_of, scoring_for
from clustering.prepare.content import select_content
from clustering.text import analyze, get_language
from tests.clustering.test_algorithms import noise, parts


def content_of(texts, query=""):
    return select_content(
        analyze([Document("", text) for text in texts], get_language("en")), query
    )


def in_rows(content, values):
    return np.array(values)[content.positions]


def block_graph(ties, size=4):
    graph = np.kron(ties, np.ones((size, size))).astype(np.float32)
    np.fill_diagonal(graph, 0)
    return graph, np.repeat(np.arange(len(ties)), size)


@pytest.mark.parametrize(
    ("frame", "query", "expected"),
    [
        ("we saw Mercury, {}", "mercury", grain.MEANINGS),
        ("a bank is a {}", "bank", grain.MEANINGS),
        ("I lost my card, {}", "card", grain.SUBJECTS._replace(neighbours=5)),
        ("Card lost, {}", "card", grain.SUBJECTS._replace(neighbours=5)),
        ("I lost my card, {}", "", grain.BROAD),
    ],
)
def test_only_a_name_has_meanings(frame, query, expected):
    content = content_of([frame.format(f"a{n}, b{n}, c{n}") for n in range(6)], query)
    assert grain.grain_of(content, from_collection=False) == expected


@pytest.mark.parametrize(("rows", "neighbours"), [(45, 15), (200, 40)])
def test_a_short_list_keeps_fewer_ties(rows, neighbours):
    content = content_of([f"I lost my card, a{n}, b{n}, c{n}" for n in range(rows)], "card")
    assert grain.grain_of(content, from_collection=True).neighbours == neighbours


def test_each_node_keeps_its_strongest_ties():
    graph = noise(0, density=1)
    kept = np.where(graph >= np.sort(graph, axis=1)[:, [-3]], graph, 0)
    assert keep_nearest(graph, 3) == pytest.approx(kept + kept.T)


def test_two_halves_of_a_subject_merge_and_a_distinct_one_stays():
    graph, groups = block_graph([[1, 0.9, 0], [0.9, 1, 0], [0, 0, 3]])
    assert merge_attracted(graph, groups).tolist() == [0] * 8 + [1] * 4


@pytest.mark.parametrize("seed", range(4))
def test_merging_never_lowers_the_modularity(seed):
    graph, groups = noise(seed), np.arange(24) // 2
    network = nx.from_numpy_array(graph.astype(float))
    before, after = (parts(each) for each in (groups, merge_attracted(graph, groups)))
    assert nx.community.modularity(network, after) > nx.community.modularity(network, before)


def test_merging_down_joins_the_closest_groups_first():
    graph, groups = block_graph([[1, 0.01, 0.1], [0.01, 1, 0.01], [0.1, 0.01, 1]])
    assert merge_down_to(0.7, graph, groups)[::4].tolist() == [0, 1, 0]


@pytest.mark.parametrize(("third", "expected"), [("guitar", [0, 0, 1]), ("ocelot", [0, 1, 2])])
def test_a_meaning_is_made_whole_only_beside_another(third, expected):
    words = ["ocelot"] * 6 + [third] * 3
    content = content_of([f"{word}, a{n}, b{n}" for n, word in enumerate(words)])
    groups = in_rows(content, np.arange(9) // 3)
    merged = merge_meanings(suffix_tree(content).edges, [], groups)
    assert parts(merged) == parts(np.array(expected)[groups])


@pytest.mark.parametrize("seed", range(4))
def test_settling_matches_a_literal_kernel_k_means_step(seed):
    graph, groups = noise(seed, density=1), np.arange(24) % 3

    def cosine(row, group):
        inside = np.flatnonzero(groups == group)
        square = graph[np.ix_(inside, inside)].sum() + SELF_SIMILARITY * len(inside)
        return graph[row, inside].sum() / square**0.5

    literal = [max(range(3), key=lambda group: cosine(row, group)) for row in range(24)]
    assert settle(attraction_of(graph, groups), groups).tolist() == literal


def test_a_row_that_its_group_hardly_attracts_is_in_none():
    graph, groups = block_graph([[1, 0], [0, 1]])
    graph[0] = graph[:, 0] = graph[0] / 100
    assert (
        drop_strays(attraction_of(graph, groups), groups).groups.tolist() == [-1, 0, 0, 0] + [1] * 4
    )


@pytest.mark.parametrize(
    ("own", "sibling", "label"),
    [
        (["walrus, otter"] * 3 + ["otter"] * 3, "heron", "otter"),  # more results hold it
        (["otter, walrus"] * 6, "otter", "walrus"),  # the sibling lacks it
        (["otter, walrus"] * 6, "heron", "otter"),  # it comes first
    ],
)
def test_what_makes_a_word_the_better_label(own, sibling, label):
    texts = [*own, *[sibling] * 6, *["badger"] * 6]
    content = content_of([f"{text}, a{n}, b{n}, c{n}" for n, text in enumerate(texts)])
    labeller, groups = Labeller(content, suffix_tree(content), Options()), content.positions // 6
    places, *_ = labeller.choose([np.flatnonzero(groups == group) for group in range(3)])
    assert labeller.texts(places[:1]) == [label]


def test_scoring_lies_between_that_of_articles_and_of_snippets():
    assert (scoring_for(0), scoring_for(1)) == (ARTICLES, SNIPPETS)


def test_a_large_group_is_sampled_evenly():
    assert sample_of(np.arange(640)).tolist() == list(range(0, 640, 10))
