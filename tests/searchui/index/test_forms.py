"""A word's other forms are found and marked, and what was typed comes first."""

import pytest

from clustering.text import Language, get_language
from searchui.index.batch import Entry
from searchui.index.profile import Profile

FILLER = "Nothing of note happens here. " * 12
SAME_WORDS = [
    "child children children's",
    "woman women",
    "analysis analyses",
    "bacterium Bacteria",
    "vortex vortices",
    "bus buses",
    "GPU GPUs",
    "color colour colours",
    "organization organisations",
    "center centres",
    "estrogen oestrogen",
    "anemia anaemia",
    "modeling modelling",
    "beta β",
    "TNF-alpha TNFα",
]


def test_the_forms_of_a_word_find_and_mark_each_other(index):
    groups = [group.split() for group in SAME_WORDS]
    keys = {word: key for key, word in enumerate(word for group in groups for word in group)}
    index.write(*(f"{FILLER}Then {word} came." for word in keys))
    for group in groups:
        for typed in group:
            assert index.found(typed) == index.found(f'"{typed}"') == set(map(keys.get, group))
            assert index.ranked(typed)[0] == keys[typed]
            assert [index.marked(typed, keys[word]) for word in group] == [[w] for w in group]


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("run", "They ran.", "ran"),
        ("2.10.3", "Version v2.10.3 is out", "v2.10.3"),
        ("v2.10.3", "Version 2.10.3 is out", "2.10.3"),
        ("2094383", "See order GD2094383.", "GD2094383"),
        ('"10 mg"', "Take 10mg with water.", "10mg"),
        ("10 mg", "Take 10mg with water.", "10mg"),
        ("mg", "Take 10mg with water.", "10mg"),
        ('"take 2.5 mg"', "Take 2.5mg with water.", "Take 2.5mg"),
        ('"take 2.5mg"', "Take 2.5 mg with water.", "Take 2.5 mg"),
        ("école", "A poster from L'école des mines.", "L'école"),
        ('"beta blockers"', "Trials of β-blockers.", "β-blockers"),
        ('"email address"', "Your e-mail address.", "e-mail address"),
        ('"1000 USA towns"', "In 1,000 U.S.A. towns.", "1,000 U.S.A. towns"),
        ('"St Louis"', "In St. Louis.", "St. Louis"),
        ('"fig 3"', "See Fig. 3.", "Fig. 3"),
        ('"solar. System"', "It is solar. System two is not.", "solar. System"),
        ('"solar. System"', "The solar system.", "solar system"),
    ],
)
def test_other_ways_to_write(index, query, text, marked):
    index.write(FILLER + text, FILLER)
    assert (index.found(query), index.search(query).partial) == ({0}, False)
    assert index.marked(query, 0) == [marked]


@pytest.mark.parametrize("between", [". ", "! ", ".\n", "\n\n", '." ', "。"])
def test_a_phrase_stays_within_a_sentence(index, between):
    across = f"It is solar{between}System two is not."
    index.write(across, "The solar system.", f"{across} {FILLER} A solar\nsystem.")
    assert index.found('"solar system"') == {1, 2}
    assert index.marked('"solar system"', 2) == ["solar system"]


def test_one_word_in_quotes_is_that_word_and_no_other_of_its_stem(index):
    index.write("anime", "Animals", "HIV/AIDS", "hearing aids", "first aid", "LOST AIDS", "news")
    expected = {
        '"anime"': {0},
        '"animal"': {1},
        '"AIDS"': {2},
        '"aid"': {3, 4, 5},
        '"aids"': {2, 3, 4, 5},
        '"ANIMALS"': {1},
        '"new"': set(),
        'anime -"animal"': {0},
        "anime": {0, 1},
    }
    assert {query: index.found(query) for query in expected} == expected
    assert index.found("zebra", alternatives=["anime"]) == {0}


@pytest.mark.parametrize(
    ("typed", "other"),
    [("colour", "color"), ("child", "children"), ("anime", "animal"), ("AIDS", "aid")],
)
def test_what_was_typed_comes_first(index, typed, other):
    index.write(
        Entry(0, "Notes", f"{FILLER} A map of {typed}."),
        *(Entry(key, f"On {other}", f"{other}, {other} and a map") for key in range(1, 20)),
        *(Entry(key, "Sand", "Dry") for key in range(20, 60)),
    )
    assert index.ranked(typed)[0] == index.ranked(f"{typed} map")[0] == 0


def test_a_file_is_found_by_its_name(index):
    index.write(
        Entry(0, "Naming", "As PEP 8 says, and PEP 8 again.", id="peps/pep-0423.rst"),
        Entry(1, "Style guide", f"PEP: 8. {FILLER}", id="peps/pep-0008.rst"),
    )
    assert index.ranked("PEP 8") == [1, 0]


def test_an_index_of_the_first_release_is_asked_in_its_own_stems(index):
    index.profile = Profile(Language("en", respells=False))
    index.write("children of colour", "a child", "cars")
    current = Profile(get_language("en"))
    index.profile = current.reading("en.4.3")
    assert (index.found('"children of colour"'), index.found('"car"')) == ({0}, {2})
    assert current.reading(current.analyzer) is current
    assert current.reading("de.4.3") is None
