"""Every similarity against a literal suffix tree of nested dicts."""

import math
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustering import SIMILARITIES, Document, Options
from clustering.graph.recipes import recipe_of
from clustering.graph.similarity import similarities
from clustering.graph.suffix_tree import suffix_tree
from clustering.prepare.content import select_content
from clustering.text import analyze, get_language

ENGLISH = get_language("en")
WORDS = ["cat", "dog", "owl", "elk", "cheese", "mouse", "yak"]
sentence = st.lists(st.sampled_from(WORDS), min_size=1, max_size=7)
# Commas, for a repeated sentence would be boilerplate.
texts = st.lists(st.lists(sentence, min_size=1, max_size=3), min_size=2, max_size=7)


def grow(tree, side, runs, depth):
    """Insert each suffix. A node maps a word to its edge's counts by side, and the next node."""
    for run in runs:
        for start in range(len(run)):
            node = tree
            for word in run[start:][:depth]:
                counts, node = node.setdefault(word, (Counter(), {}))
                counts[side] += 1
    return tree


def edges_of(node, path=()):
    for word, (counts, child) in node.items():
        yield (*path, word), counts
        yield from edges_of(child, (*path, word))


def cosine(documents, left, right, paper):
    counts = [Counter(word for run in runs for word in run) for runs in documents]

    def weight(word, count):
        holders, size = sum(word in each for each in counts), len(counts)
        if paper:
            return count * math.log(size / holders)
        rarity = min(round(ENGLISH.rarities[word] * 60) / 60, 3.5)
        return (
            (holders > 1) * (1 + math.log(count)) * rarity * math.log((size + 1) / holders) ** 0.5
        )

    one, two = ({w: weight(w, n) for w, n in counts[at].items()} for at in (left, right))
    lengths = math.hypot(*one.values()) * math.hypot(*two.values())
    return sum(one[word] * two.get(word, 0) for word in one) / lengths if lengths else 0


def literal(documents, left, right, options):
    depth = None if options.paper else 4
    if options.paper:
        documents = [[[word for run in runs for word in run]] for runs in documents]
    pair = dict(edges_of(grow(grow({}, "+", documents[left], depth), "-", documents[right], depth)))
    own = [dict(edges_of(grow({}, "+", runs, depth))) for runs in documents]

    def idf(path):
        return math.log(len(own) / sum(path in edges for edges in own), len(own))

    ratios = {path: min(n["+"], n["-"]) / max(n["+"], n["-"]) for path, n in pair.items()}
    found = {
        "st": sum(map(bool, ratios.values())) / len(pair),
        "stf": sum(ratios.values()) / len(pair),
        "stfidf": sum(ratio * idf(path) for path, ratio in ratios.items()) / len(pair),
        "cos": cosine(documents, left, right, options.paper),
    }
    share = options.hybrid_lambda
    found["hybrid"] = share * found["st" if options.paper else "stf"] + (1 - share) * found["cos"]
    return found[options.similarity]


@pytest.mark.parametrize("paper", [False, True])
@pytest.mark.parametrize("similarity", SIMILARITIES)
@settings(max_examples=25, deadline=None, derandomize=True)
@given(texts)
def test_matches_a_literal_suffix_tree(similarity, paper, written):
    options = Options(similarity=similarity, paper=paper, hybrid_lambda=0.3)
    documents = [Document("", ", ".join(map(" ".join, runs))) for runs in written]
    content = select_content(analyze(documents, ENGLISH), "")
    kept = [written[position] for position in content.positions]

    recipe = recipe_of(options)
    found = similarities(recipe.model(content, suffix_tree(content)), options, recipe.weighting)

    assert (found == found.T).all()
    assert not found.diagonal().any()
    for left, right in combinations(range(len(kept)), 2):
        assert found[left, right] == pytest.approx(literal(kept, left, right, options), abs=1e-5)
