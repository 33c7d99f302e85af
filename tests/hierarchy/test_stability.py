from collections import Counter

import numpy as np
from scipy import sparse

from hierarchy.components import Components
from hierarchy.stability import Bootstrap, bootstrap, choose_guide
from tests.hierarchy import twin
from tests.hierarchy.corpus import all_pairs, topical_passages


def test_sections_are_drawn_whole_and_with_replacement():
    drawn = topical_passages(20, 0, 300, per_section=3).resample(seed=1)
    times = np.bincount(drawn.section)
    assert (times % 3 == 0).all()
    assert (times.sum(), times.min()) == (300, 0)


def test_rounds_are_counted_as_by_literal_runs():
    passages, literal = topical_passages(35, 5, 900, per_section=2), Counter()
    for drawn in map(passages.resample, range(4)):
        whole = np.corrcoef(sparse.hstack((drawn.inside, drawn.outside)).toarray().T)
        literal.update(twin.sweep(whole[:35, :35], whole[35:, :35])[1].keys())
    assert dict(bootstrap(Components(passages), all_pairs(40), 4).held.todok().items()) == literal


def test_truncated_rounds_find_the_same_stable_links():
    components = Components(topical_passages(600, 0, 12_000))
    guide, links = choose_guide(components), components.links()
    assert guide.shape[1] <= 150
    exact, quick = (
        set(zip(*(bootstrap(components, links, 4, axes).held == 4).nonzero(), strict=True))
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
