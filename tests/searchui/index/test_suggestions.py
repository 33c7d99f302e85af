import pytest

from searchui.index import suggestions
from searchui.index.batch import Entry
from searchui.index.likeness import resembling


@pytest.fixture
def ask(index):
    index.write(
        *["photosynthesis needs water and light"] * 40,
        *["a photograph of a river", "photographs of the war", "warm water", "вода в реке"] * 2,
        "cats purr in a pure photosynthesys",
    )
    return lambda function, text: function(text, index.profile, index.engine.reader())


def test_corrections(ask):
    expected = {
        "watre": "water",
        "qater": "water",
        "fotograph": None,
        "photosinthesiss": "photosynthesis",
        "photosynthesys": "photosynthesis",
        'Rivr AND "ligth" -wter': 'river AND "light" -wter',
        "title:rivver": "title:river",
        "вада": "вода",
        "water": None,
        "rivers": None,
        "purr": None,
        "wate*": None,
        "war2": None,
        "zzzzzzzz": None,
        "": None,
    }
    assert {text: ask(suggestions.correct, text) for text in expected} == expected


def test_completions(ask):
    expected = {
        "Photo": ["photosynthesis", "photograph"],
        "river pho": ["river photograph"],
        '"warm wat': ['"warm water'],
        "river OR lig": ["river OR light"],
        "river -wate": [],
        "water ": [],
        "w": [],
        "*x": [],
        "": [],
    }
    assert {text: ask(suggestions.complete, text) for text in expected} == expected


def test_a_completion_that_makes_a_phrase_is_preferred(index):
    index.write("world war", *["wine of the world"] * 3)
    completions = suggestions.complete("world w", index.profile, index.engine.reader())
    assert completions == ["world war"]


def test_a_common_slip_is_corrected_even_where_documents_make_it(index):
    index.write("recieve", *["receive"] * 40)
    assert suggestions.correct("recieve", index.profile, index.engine.reader()) == "receive"


def test_words_of_deleted_documents_are_not_suggested(index):
    index.write("secretive", "public", "open")
    index.write(delete=[0])
    reader = index.engine.reader()
    assert suggestions.complete("secr", index.profile, reader) == []
    assert suggestions.correct("secretiv", index.profile, reader) is None


def test_suggestions_have_their_accents(index):
    index.configure("es")
    index.write("La organización")
    reader = index.engine.reader()
    assert suggestions.complete("organi", index.profile, reader) == ["organización"]
    assert suggestions.correct("organisacion", index.profile, reader) == "organización"


def test_likeness_goes_by_rare_shared_words(index):
    texts = ["the page on volcano lava", "lava of a volcano", "the page on tax", "a page", "page"]
    index.write(*texts, Entry(9))
    reader = index.engine.reader()
    assert reader.search(resembling(texts[:1], index.profile, reader), 2).keys == [0, 1]
    assert reader.search(resembling(["", "the"], index.profile, reader), 2).total == 0
