import pytest

from clustering.text import get_language

ENGLISH = get_language("en")


@pytest.mark.parametrize(
    "words",
    [
        "criterion criteria",
        "hypothesis hypotheses",
        "stenosis stenoses",
        "knife knives",
        "chairman chairmen",
        "lens lenses",
        "city cities",
        "movie movies",
        "cache caches",
        "virus viruses",
        "behavior behaviours",
        "catalog catalogues",
        "fiber fibres",
        "diarrhea diarrhoea",
        "program programmes",
        "O'Brien O’Brien's obrien",
    ],
)
def test_forms_share_a_lemma(words):
    assert len(set(ENGLISH.lemmas(words.split()))) == 1


@pytest.mark.parametrize(
    "words",
    ["four for", "flour flor", "scoured scored", "paradise parade", "timbre timber", "μg mug"],
)
def test_lookalikes_keep_their_own_stems(words):
    assert len(set(ENGLISH.stems(words.split()))) == 2


@pytest.mark.parametrize("words", ["news new", "AIDS aid", "anime animal", "building build"])
def test_lookalikes_keep_their_own_lemmas(words):
    assert len(set(ENGLISH.lemmas(words.split()))) == 2


def test_respelling_parts_no_regular_plural_from_its_singular():
    nouns = ["specimen", "detour", "exercise", "promise", "propeller", "theatre", "surprise"]
    assert ENGLISH.stems(nouns) == ENGLISH.stems(noun + "s" for noun in nouns)
