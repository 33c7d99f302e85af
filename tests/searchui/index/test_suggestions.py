import pytest

from searchui.index.batch import Entry
from searchui.index.fields import Field
from searchui.index.likeness import resembling


@pytest.fixture
def filled(index):
    index.write(
        *["photosynthesis needs water and light"] * 40,
        *["a photograph of a river", "photographs of the war", "warm water", "вода в реке"] * 2,
        "cats purr in a pure photosynthasis",
    )
    return index


def test_corrections(filled):
    expected = {
        "watre": "water",
        "qater": "water",
        "fotograph": None,
        "photosinthesiss": "photosynthesis",
        "photosynthasis": "photosynthesis",
        'Watr AND "ligth" -wter': 'water AND "light" -wter',
        "text:rivver": "text:river",
        "title:rivver": None,
        "warmwater": "warm water",
        "photo synthesis": "photosynthesis",
        "warm water": None,
        "вада": "вода",
        "water": None,
        "rivers": None,
        "purr": None,
        "wate*": None,
        "war2": None,
        "zzzzzzzz": None,
        "": None,
    }
    assert {text: filled.corrected(text) for text in expected} == expected


def test_the_terms_that_a_word_may_be_a_slip_for(index):
    index.write("planet plant plane lanet palnet clanet planets planting plinth placket blanket")
    reader, one = index.engine.reader(), {"plant", "plane", "lanet", "palnet", "clanet", "planets"}
    assert reader.terms_like(Field.FORMS, "planet") - {"planet"} == one
    assert reader.terms_like(Field.FORMS, "planet", "pl") - {"planet"} == one | {"placket"}


def test_completions(filled):
    expected = {
        "Photo": ["photosynthesis", "photograph", "photosynthasis"],
        "river pho": ["river photograph"],
        '"warm wat': ['"warm water'],
        "river OR lig": ["river OR light"],
        "river -wate": [],
        "water ": [],
        "w": [],
        "*x": [],
        "": [],
    }
    assert {text: filled.completed(text) for text in expected} == expected


def test_a_completion_that_makes_a_phrase_is_preferred(index):
    index.write("world war", *["wine of the world"] * 3)
    completions = index.completed("world w")
    assert completions == ["world war"]


def test_a_common_slip_is_corrected_even_where_documents_make_it(index):
    index.write("recieve", *["receive"] * 40)
    assert index.corrected("recieve") == "receive"


def test_a_rare_name_is_not_corrected(index):
    index.write(Entry(99, "Tern"), "Godel", "Comte wrote", *["term, model and a comet"] * 90)
    for text in ("tern", "godel", "comte wrote"):
        assert index.corrected(text) is None


def test_a_completion_keeps_to_its_field_and_its_compound(index):
    index.configure(author="keyword")
    index.write(Entry(9, fields={"author": "O'Brien"}), "e-mail", *["e many one orders"] * 2)
    expected = {"author:o": ["author:o'brien"], "title:on": [], "e-mai": ["e-mail"], "e-or": []}
    assert {t: index.completed(t) for t in expected} == expected


def test_words_of_deleted_documents_are_not_suggested(index):
    index.write("secretive", "public", "open")
    index.write(delete=[0])
    assert index.completed("secr") == []
    assert index.corrected("secretiv") is None


def test_suggestions_have_their_accents(index):
    index.configure("es")
    index.write("La organización")
    assert index.completed("organi") == ["organización"]
    assert index.corrected("organisacion") == "organización"


def test_likeness_goes_by_rare_shared_words(index):
    texts = ["the page on volcano lava", "lava of a volcano", "the page on tax", "a page", "page"]
    index.write(*texts, Entry(9))
    reader = index.engine.reader()
    assert reader.search(resembling(texts[:1], index.profile, reader), 2).keys == [0, 1]
    assert reader.search(resembling(["", "the"], index.profile, reader), 2).total == 0
