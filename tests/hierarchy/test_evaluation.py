from itertools import pairwise, permutations

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from hierarchy.evaluation import evaluate, transitive_links

upward_pairs = st.sets(st.integers(0, 6), min_size=2, max_size=2).map(sorted).map(tuple)


@given(st.dictionaries(upward_pairs, st.floats(0.01, 1)))
def test_transitive_coverage_is_the_smallest_along_the_best_path(direct):
    graph = nx.DiGraph(list(direct))
    assert transitive_links(direct) == {
        ends: max(
            min(direct[step] for step in pairwise(path))
            for path in nx.all_simple_paths(graph, *ends)
        )
        for ends in permutations(graph, 2)
        if nx.has_path(graph, *ends)
    }


def test_precision_and_recall(built):
    reference = [("Putter", "golf"), ("dial", "device"), ("device", "clock")]
    rows = {row[:4]: row for row in evaluate(built, [*reference, ("golf", "putter")])}
    swept = [link for link in built.links if link["coverage"] > 0 and built.ranks[link["term"]]]

    direct = rows[False, False, False, 0.0]
    assert (direct.links, direct.shared) == (len(swept), 1)
    assert (direct.precision, direct.recall) == (1 / len(swept), 1 / 2)
    closed = rows[False, True, False, 0.0]  # gains dial -> clock
    assert (closed.shared, closed.recall) == (2, 2 / 3)
    strict = rows[False, False, True, 0.8]
    assert strict.links == sum(k["coverage"] > 0.8001 and k["stability"] == 1 for k in swept)
    assert rows[True, False, False, 0.0].links >= direct.links
