from collections import Counter

import numpy as np
from scipy import sparse

from hierarchy.concepts import decompose, find_concepts
from hierarchy.correlation import pearson
from hierarchy.stability import Bootstrap, bootstrap, choose_guide, resample
from tests.hierarchy import twin
from tests.hierarchy.corpus import topical_counts


def test_documents_are_drawn_whole_and_with_replacement():
    document = np.repeat(np.arange(0, 200, 2), 3)
    times = np.bincount(resample(document, seed=1), minlength=300).reshape(100, 3)
    assert (times == times[:, :1]).all()
    assert (times[:, 0].sum(), times.min()) == (100, 0)


def test_rounds_are_counted_as_by_literal_runs():
    counts, document = topical_counts(40, 900), np.arange(900) // 2
    literal = Counter()
    for seed in range(4):
        drawn = counts[resample(document, seed)].toarray()
        literal.update(twin.sweep(np.corrcoef(drawn.T))[1].keys())
    assert dict(bootstrap(counts, document, 4).held.todok().items()) == literal


def test_truncated_rounds_find_the_same_stable_links():
    counts, document = topical_counts(600, 12_000), np.arange(12_000)
    coordinates = decompose(pearson(counts))
    guide = choose_guide(coordinates, find_concepts(coordinates).ranks)
    assert guide.shape[1] <= 150
    exact, quick = (
        set(zip(*(bootstrap(counts, document, 4, axes).held == 4).nonzero(), strict=True))
        for axes in (None, guide)
    )
    assert len(exact) > 100
    assert len(exact & quick) > 0.95 * len(exact | quick)


def test_a_pair_is_related_if_it_is_mostly_linked_but_changes_direction():
    held = np.zeros((6, 6), np.float32)
    held[0, 1], held[1, 0] = 6, 4
    held[2, 3] = 10
    held[4, 5], held[5, 4] = 1, 1
    assert Bootstrap(10, sparse.csr_array(held)).related().tolist() == [[0, 1]]
