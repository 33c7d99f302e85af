import io
import json

import pytest
from django.core.management import call_command

from clustering.text import Document, analyze, get_language
from searchui import terms
from searchui.derived import term_tree
from searchui.errors import UserError
from searchui.models import Collection
from searchui.search.answers import ask, term_panel
from searchui.search.choosing import Choice, choose
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource
from searchui.terms import edits
from tests.hierarchy.corpus import records

NEW_RIVER = {"id": "new", "title": "Loire", "text": "The Loire is a river."}


def tree_now():
    """What another process would see."""
    return terms.tree_of(Collection.objects.get())


def run(*arguments):
    call_command("terms", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue().splitlines()


def test_searches_get_terms(grove):
    results = analyze([Document("A wren"), Document("Xylophone")], get_language("en"))
    assert terms.around(grove, "Birds", results).narrower[0].name == "wren"
    assert terms.around(grove, "xylophone", results) is None
    assert {"bird", "wren"} <= set(terms.narrower_terms(grove, "animal"))
    assert {"animal", "river", "golf"} <= set(terms.top_terms(grove, 10))


def test_narrower_terms_widen_a_query_that_excludes_something(grove):
    def titles(text):
        keys = StoredSource(grove).search(Question(text, narrower=True)).keys
        return set(grove.documents.filter(key__in=keys).values_list("title", flat=True))

    assert titles("animal") - titles("animal -swan") == {"Swan"}


def test_stop_words_leave_the_tree(grove):
    grove.stop_words = "birds"
    grove.save()
    tree = tree_now()
    assert tree.hierarchy.find("bird") is None
    assert tree.broader(tree.hierarchy.find("wren")) == [tree.hierarchy.find("animal")]


def test_a_tree_of_an_earlier_method_is_built_again(grove, monkeypatch):
    monkeypatch.setattr(term_tree, "METHOD", term_tree.METHOD + 1)
    assert not term_tree.is_current(grove)


def test_without_a_tree_searches_get_nothing(load):
    collection = load(records()[:3])
    results = analyze([Document("golf")], get_language("en"))
    for reason in ("not been built", "too small"):
        assert terms.around(collection, "golf", results) is None
        assert terms.narrower_terms(collection, "golf") == terms.top_terms(collection, 5) == []
        with pytest.raises(UserError, match=reason):
            terms.require_tree(collection)
        terms.build_tree(collection)


def test_the_first_tree_is_there_during_the_bootstrap(load):
    seen = []

    def watch(stage, done, total):
        if stage == "Testing links":
            seen.append(tree_now().hierarchy.rounds)

    terms.build_tree(load(records()), watch)
    assert (set(seen), tree_now().hierarchy.rounds) == ({0}, 10)


def test_the_old_tree_serves_until_the_new_one_is_whole(grove, load):
    def cancel_late(stage, done, total):
        if (stage, done) == ("Testing links", 9):
            raise KeyboardInterrupt

    old = tree_now()
    load([NEW_RIVER], "grove")
    with pytest.raises(KeyboardInterrupt):
        terms.build_tree(grove, cancel_late)
    assert tree_now() is old
    terms.build_tree(grove)
    assert "Loire" in terms.narrower_terms(grove, "river")


def test_unchanged_documents_are_not_read_again(grove):
    terms.build_tree(grove, lambda *step: pytest.fail(f"It went on to {step}."))


def test_a_large_collection_is_sampled(load, monkeypatch):
    monkeypatch.setattr(term_tree, "MAX_DOCUMENTS", 300)
    terms.build_tree(collection := load(records()))
    hierarchy = tree_now().hierarchy
    assert hierarchy.size == 300
    link = hierarchy.links_of(hierarchy.find("golf"))[0]
    assert "golf" in collection.documents.get(key=link["document"]).text


def test_edits_survive_a_rebuild(grove, load):
    edits.edit(grove, "hide-term", "Volga")
    edits.edit(grove, "hide-link", "Nile", "river")
    edits.edit(grove, "add-link", "otter", "river")
    load([NEW_RIVER], "grove")
    terms.build_tree(grove)
    below = set(terms.narrower_terms(grove, "river"))
    assert below == {"Danube", "Ganges", "Rhine", "Loire", "otter"}


def test_the_command_prints_every_link_in_either_order(grove):
    best = list(map(json.loads, run("grove", "--json")))
    by_coverage = list(map(json.loads, run("grove", "--json", "--order", "coverage")))
    assert len(best) == len(by_coverage) == len(tree_now().hierarchy.links)
    assert list(best[0]) == ["term", "concept", "coverage", "stability", "score"]
    for links, figure in ((best, "score"), (by_coverage, "coverage")):
        figures = [link[figure] for link in links]
        assert figures == sorted(figures, reverse=True)
    assert any(line.endswith("  Nile -> river") for line in run("grove"))


@pytest.mark.django_db(transaction=True)
def test_the_command_builds_a_missing_tree_and_keeps_its_settings(load):
    load(records(), "grove")
    assert run("grove", "--terms", "20", "--rounds", "2")
    terms.build_tree(load([NEW_RIVER], "grove"))
    hierarchy = tree_now().hierarchy
    assert ((hierarchy.ranks > 0).sum(), hierarchy.rounds) == (20, 2)
    with pytest.raises(UserError, match="from 10 to"):
        run("grove", "--terms", "0")


@pytest.mark.parametrize(
    "text", ["putter\tgolf\n\ngolf\tputter\n", '\ufeff"putter", golf\r\ngolf,putter']
)
def test_the_command_compares_with_a_reference(grove, tmp_path, text):
    (path := tmp_path / "pairs").write_text(text)
    first = json.loads(run("grove", "--evaluate", path, "--json")[0])
    assert (first["shared"], first["recall"]) == (1, 0.5)
    assert run("grove", "--evaluate", path)[1].split()[-1] == "0.500"


@pytest.mark.parametrize(("text", "message"), [("a,b\nc\n", "line 2"), ("\n", "no pairs")])
def test_a_bad_reference_is_refused(grove, tmp_path, text, message):
    (path := tmp_path / "pairs").write_text(text)
    with pytest.raises(UserError, match=message):
        run("grove", "--evaluate", path)


def test_a_category_of_the_overview_gets_its_own_terms(grove):
    answer = ask(StoredSource(grove), Question("", 1000))
    roots = terms.top_terms(grove, 6)
    assert [branch.name for branch in term_panel(answer, answer.keys).branches] == roots
    birds, golf = (choose(answer, Choice(terms=[term])).members for term in ("bird", "golf"))
    chosen = birds + golf[:1]
    assert [branch.name for branch in term_panel(answer, chosen).branches] == ["animal"]
