from dataclasses import replace

import numpy as np
import pytest

from clustering.text import Document, analyze, get_language
from hierarchy.edits import Edits, apply_edits
from hierarchy.links import LINK
from hierarchy.panel import Branch, TermPanel, make_panel
from hierarchy.statements import Reason
from hierarchy.tree import Tree
from tests.hierarchy.corpus import documents, named_links


@pytest.fixture
def with_links(built):
    """Return a function that gives the hierarchy with just these (term, concept, score)."""

    def with_links(*rows, related=()):
        links = np.zeros(len(rows), LINK)
        links[["term", "concept", "score"]] = [(*map(built.find, row[:2]), row[2]) for row in rows]
        links["sections"] = 1
        pairs = np.array([sorted(map(built.find, pair)) for pair in related], int).reshape(-1, 2)
        return replace(built, links=links, related=pairs, subjects=np.zeros(0, int))

    return with_links


def shown(hierarchy, **filters):
    return set(named_links(hierarchy, Tree(hierarchy, **filters).links))


def test_a_second_broader_term_must_be_sure_and_no_shortcut(with_links):
    hierarchy = with_links(
        ("dial", "golf", 0.99),
        ("dial", "clock", 0.95),
        ("clock", "golf", 0.9),
        ("oven", "bread", 0.9),
        ("oven", "piano", 0.9),
        ("oven", "golf", 0.9),
        ("clock", "bread", 0.6),
        ("yeast", "bread", 0.4),
    )
    assert shown(hierarchy) == {
        ("dial", "clock"),
        ("clock", "golf"),
        ("oven", "bread"),
        ("oven", "piano"),
    }
    assert ("yeast", "bread") in shown(hierarchy, min_score=0)


def test_a_related_pair_is_not_shown_as_broader_and_narrower(with_links):
    assert shown(with_links(("dial", "clock", 0.9), related=[("dial", "clock")])) == set()


def test_filters_keep_the_links_that_reach_them(built):
    links = Tree(built, min_coverage=0.8, min_stability=0.9).links
    assert 0 < len(links) < len(Tree(built).links)
    assert links["coverage"].min() >= 0.8
    assert links["stability"].min() >= np.float32(0.9)


def test_paths_and_descendants(built):
    tree, (animal, bird, wren) = Tree(built), map(built.find, ("animal", "bird", "wren"))
    assert tree.paths(wren) == [[animal, bird, wren]]
    assert animal in tree.roots
    assert tree.narrower(animal)[0] == bird  # the largest branch
    assert wren in tree.descendants(animal, 20)
    assert tree.descendants(animal, 3) == tree.narrower(animal)[:3]
    assert (tree.is_below(wren, animal), tree.is_below(animal, wren)) == (True, False)


def test_edits_go_by_any_form_of_a_name(built):
    edits = Edits(("Rivers",), (("wren", "BIRD"),), (("piano", "golf"),))
    edited = apply_edits(built, edits)
    assert edited.find("river") is None
    assert not any("river" in pair for pair in named_links(edited))
    assert {("wren", "bird"), ("piano", "golf")} & shown(edited) == {("piano", "golf")}


def test_an_added_link_overrules_the_opposite_and_outlives_its_terms(built):
    added = (("golf", "putter"), ("croquet", "lawn game"))
    links = shown(apply_edits(built, Edits(("gone",), (("no", "more"),), added)))
    assert set(added) <= links
    assert ("putter", "golf") not in links


def test_an_added_link_pushes_out_none_that_was_found(with_links):
    hierarchy = with_links(("dial", "clock", 0.6), ("chime", "clock", 0.9))
    edited = apply_edits(hierarchy, Edits(added_links=(("dial", "golf"), ("dial", "chime"))))
    assert shown(edited) == shown(hierarchy) | {("dial", "golf"), ("dial", "chime")}


def test_what_stood_under_a_hidden_term_moves_up(with_links):
    rows = [("wren", "bird", 0.9), ("bird", "animal", 0.8), ("animal", "golf", 0.7)]
    hierarchy = with_links(*rows, ("wren", "golf", 0.1))
    assert shown(apply_edits(hierarchy, Edits(("bird",)))) == {("wren", "animal"), rows[2][:2]}
    assert shown(apply_edits(hierarchy, Edits(("bird", "animal")))) == {("wren", "golf")}
    hidden_too = Edits(("bird",), (("wren", "animal"),))
    assert shown(apply_edits(hierarchy, hidden_too)) == {("animal", "golf")}
    topless = apply_edits(hierarchy, Edits(("bird", "animal", "golf")))
    assert Tree(topless).roots == [hierarchy.find("wren")]


def panel_for(built, query, texts):
    results = analyze(list(map(Document, texts)), get_language("en"))
    return make_panel(Tree(built), built.find(query), results)


def test_the_panel_counts_results_and_nests_the_terms_they_use(built):
    texts = ["Birds: a wren, a wren and a horse", "A wren by the Nile river", "Nile, a river"]
    panel = panel_for(built, "birds", texts)
    assert (panel.term, panel.broader) == ("bird", (Branch("animal", 0),))
    assert panel.narrower[0] == Branch("wren", 2)
    assert panel.siblings == (Branch("horse", 1),)
    assert panel.branches == (Branch("river", 2, (Branch("Nile", 2),)),)


def test_among_kinds_mere_company_is_related_and_widens_no_search(with_links):
    rows = [("Nile", "river", 0.9), ("Volga", "river", 0.9), ("bunker", "river", 0.6)]
    hierarchy = with_links(*rows, ("putter", "golf", 0.7))
    hierarchy.links["reasons"][:2, Reason.TITLE] = 1
    panel = panel_for(hierarchy, "river", ["A bunker by a river"])
    assert {each.name for each in panel.narrower} == {"Nile", "Volga"}
    assert panel.related == (Branch("bunker", 1),)
    assert panel_for(hierarchy, "bunker", ["A bunker by the Nile"]).broader == ()
    tree, find = Tree(hierarchy), hierarchy.find
    assert set(tree.descendants(find("river"), 9)) == {find("Nile"), find("Volga")}
    assert tree.descendants(find("golf"), 9) == [find("putter")]


def test_an_overview_gets_the_top_of_the_tree(built):
    tree = Tree(built)
    panel = make_panel(tree, None, analyze(documents(), get_language("en")), overview=True)
    assert [each.name for each in panel.branches] == [built.names[top] for top in tree.roots[:6]]
    assert all(each.children for each in panel.branches)


def test_the_panel_of_nothing_is_empty(built):
    assert panel_for(built, "wren and river", []) == TermPanel()
