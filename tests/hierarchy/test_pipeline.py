import doctest
import pkgutil
import random
from importlib import import_module

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hierarchy
from clustering.text import Document, get_language
from hierarchy import Hierarchy, Options, TooSmallError
from hierarchy.links import without_cycles
from hierarchy.pipeline import grow
from hierarchy.subjects import MAX_SUBJECTS
from hierarchy.text import read_text
from hierarchy.tree import Tree
from tests.hierarchy.corpus import KINDS, SUBJECTS, documents, named_links

ENGLISH = get_language("en")
PLANTED = {(detail, subject) for subject, details in SUBJECTS.items() for detail in details}


def test_company_alone_puts_details_under_their_subjects(built):
    links = named_links(built, Tree(built).links)
    found = {pair for pair in links if pair[1] in SUBJECTS}
    assert found <= PLANTED
    assert len(found) >= 0.8 * len(PLANTED)
    assert all(links[pair]["coverage"] > 0 and not links[pair]["reasons"].any() for pair in found)


def test_definitions_and_heads_give_links_even_for_rare_terms(built):
    links = {(a.lower(), b) for a, b in named_links(built, Tree(built).links)}
    assert {(name.lower(), kind) for kind in KINDS for name in KINDS[kind]} <= links
    assert ("solar system", "system") not in links  # "system" is too vague for a heading
    assert ("solar system", "system") in named_links(built)


def test_a_stated_link_has_the_figures_of_the_correlations(built):
    link = named_links(built)["Nile", "river"]
    assert built.ranks[link["term"]] == 0  # too rare for the matrix
    assert link["coverage"] > 0.5
    assert 0.3 < link["stability"] < 1  # some rounds do not draw its one document


def test_a_word_that_goes_with_every_subject_heads_none():
    padded = [
        Document(each.title, f"{each.text} See the overview." if n % 3 else each.text)
        for n, each in enumerate(documents()[:400])
    ]
    found = hierarchy.build(padded + documents()[400:] * 3)
    assert found.find("overview") is not None
    assert found.find("overview") not in Tree(found)


@pytest.mark.parametrize(("amount", "is_shown"), [("The", True), ("12", False)])
def test_a_unit_belongs_to_no_subject(amount, is_shown):
    extra = [Document("", f"{amount} yards with the golf.")] * 9
    found = hierarchy.build(documents() + extra)
    assert (found.find("yards") in Tree(found)) == is_shown


def test_capitals_tell_an_acronym_from_a_plural():
    more = ["It is of AIDS.", "With the aids.", "It is an aid."] * 4
    found = hierarchy.build(documents() + more, options=Options(rounds=0))
    typed = ["AIDS", "aids", "BIRDS"]
    assert [found.names[found.find(each)] for each in typed] == ["AIDS", "aid", "bird"]


def test_at_most_thirty_subjects_stand_at_the_top():
    kinds = [f"Zor{a}{b}".lower() for a in "bcdfg" for b in "aeiouklm"]
    made = [
        Document(f"{kind}{end}x".title(), f"{kind}{end}x is a {kind}.".capitalize())
        for kind in kinds
        for end in "bcdfgh"
    ]
    tree = Tree(hierarchy.build(documents() + made, options=Options(rounds=0)))
    assert len(tree.roots) == MAX_SUBJECTS
    tops = {tree.hierarchy.names[top] for top in tree.roots + tree.other_tops}
    assert tops >= set(kinds)


def test_a_model_tells_what_belongs_together(model):
    chance = random.Random(1)
    subjects = {"fruit": "apple pear plum cherry", "vehicle": "truck tractor bicycle van"}
    filler = ["window", "letter", "morning", "garden", "kitchen", "market", "street", "table"]
    texts = [
        f"The {chance.choice(kinds.split())} and the {subject} by the {chance.choice(filler)}."
        for subject, kinds in subjects.items()
        for _ in range(80)
    ]
    found = hierarchy.build(texts, options=Options(rounds=2), model=model)
    wanted = {(kind, subject) for subject, kinds in subjects.items() for kind in kinds.split()}
    assert {
        link for link in named_links(found, Tree(found).links) if link[0] not in filler
    } == wanted


def test_a_name_is_not_confused_with_a_common_word():
    towns = ["Ashford", "Margate", "Dover", "Hythe", "Folkestone", "Ramsgate", "Deal"]
    extra = [Document(town, f"{town} is a town. We like {town}.") for town in towns]
    extra += [Document("Ada Bread", "Ada Bread was a poet.")]
    extra += [Document("", f"It was a deal for the {each}.") for each in ["poet", "bread"] * 15]
    found = hierarchy.build(documents() + extra, options=Options(rounds=0))
    links = set(named_links(found, Tree(found).links))
    assert ("Dover", "town") in links
    assert ("deal", "town") not in links
    assert [top for name, top in named_links(found) if name == "Ada Bread"] == ["poet"]


def test_links_come_best_first_with_figures_in_range(built):
    links = built.links
    assert (np.diff(links["score"]) <= 0).all()
    for figure in ("score", "coverage", "stability"):
        assert 0 <= links[figure].min() <= links[figure].max() <= 1
    swept = links[(links["coverage"] > 0) & (built.ranks[links["term"]] > 0)]
    assert (built.ranks[swept["concept"]] < built.ranks[swept["term"]]).all()
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(named_links(built))))


def test_counts_and_examples_are_true_of_the_documents(built):
    texts = [document.whole() for document in documents()]
    link = named_links(built)["putter", "golf"]
    assert link["together"] == sum("putter" in text and "golf" in text for text in texts)
    assert built.documents[built.find("golf")] == sum("golf" in text for text in texts)
    assert texts[link["document"]][link["offset"] :].startswith("putter with the golf")


def test_an_example_has_both_terms_in_one_sentence_if_any_does():
    texts = [*documents(), Document("", "I like golf. Putters are fine.")]
    link = named_links(hierarchy.build(texts, options=Options(rounds=0)))["putter", "golf"]
    assert texts[link["document"]].text == "The putter with the golf."


def test_one_long_document_gives_a_tree():
    padding = " And so on." * 60
    book = padding.join(document.text for document in documents())
    found = hierarchy.build([book], options=Options(rounds=2))
    assert found.documents[found.find("golf")] == 1
    assert len(PLANTED & set(named_links(found))) >= 10


def test_a_first_tree_comes_before_the_bootstrap():
    stages = []
    trees = grow(read_text(documents(), ENGLISH), progress=lambda stage, *_: stages.append(stage))
    assert next(trees).rounds == 0
    assert "Testing links" not in stages
    assert next(trees).rounds == stages.count("Testing links") == 10


def test_the_same_documents_give_the_same_hierarchy_and_it_survives_storage(built):
    again = Hierarchy.load(hierarchy.build(documents()).dump())
    assert (again.names, again.links.tobytes()) == (built.names, built.links.tobytes())
    assert again.names[again.find("The Birds")] == "bird"


def test_any_symmetric_similarity_is_accepted():
    def cosine(counts):
        products = (counts.T @ counts).toarray()
        lengths = np.sqrt(products.diagonal()).clip(1)
        return products / np.outer(lengths, lengths)

    found = hierarchy.build(documents(), options=Options(similarity=cosine, rounds=2))
    assert len(PLANTED & set(named_links(found))) >= 20


@pytest.mark.parametrize("similarity", [lambda c: np.tri(c.shape[1]), lambda c: np.eye(3)])
def test_a_similarity_that_is_not_symmetric_or_of_the_wrong_shape_is_refused(similarity):
    with pytest.raises(ValueError, match="symmetric"):
        hierarchy.build(documents(), options=Options(similarity=similarity))


@pytest.mark.parametrize("texts", [[], [""] * 50, ["A cat."], ["the of and"] * 50, ["1 2 3"] * 50])
def test_a_collection_too_small_says_so(texts):
    with pytest.raises(TooSmallError, match="too small"):
        hierarchy.build(texts)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.text(max_size=20), st.text()), min_size=1, max_size=4))
def test_odd_documents_do_no_harm(odd):
    extra = [Document(title, f"{title} is a {text}") for title, text in odd] * 4
    found = Hierarchy.load(hierarchy.build(documents() + extra, options=Options(rounds=0)).dump())
    assert ("Nile", "river") in named_links(found)
    assert [found.find(name) for name in found.names] == list(range(len(found.names)))


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), unique=True))
def test_a_link_is_dropped_just_when_it_closes_a_cycle(pairs):
    graph, expected = nx.empty_graph(12, nx.DiGraph), []
    for term, concept in pairs:
        expected.append(not nx.has_path(graph, concept, term))
        if expected[-1]:
            graph.add_edge(term, concept)
    assert without_cycles(*np.array(pairs, int).reshape(-1, 2).T).tolist() == expected


def test_the_examples_in_docstrings():
    modules = pkgutil.iter_modules(hierarchy.__path__, "hierarchy.")
    results = [doctest.testmod(import_module(module.name)) for module in modules]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 0
