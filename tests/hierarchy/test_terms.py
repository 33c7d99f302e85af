import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustering.text import Document, Gap, get_language
from hierarchy.lexicon import LemmaTrie
from hierarchy.terms import choose_terms
from hierarchy.text import read_text
from hierarchy.words import read_words


def terms_of(sentences, language="en", times=4):
    texts = [*sentences * times, *["1"] * 3 * times * len(sentences)]
    text = read_text([Document("", each) for each in texts], get_language(language))
    return set(choose_terms(read_words(text)).names)


def test_terms_are_nouns_and_adjectives():
    found = terms_of(["Surely the cat quickly ate 12 of them, and it was sleepy."])
    assert found == {"cat", "sleepy"}


def test_forms_share_a_lemma_but_stems_do_not_merge_words():
    sentences = ["The mice and the animals.", "A mouse in an animation.", "One animal."]
    assert terms_of(sentences, times=3) == {"mouse", "animal", "animation"}


@pytest.mark.parametrize(
    ("sentences", "wanted"),
    [
        (["Of vortices.", "Of a vortex."], {"vortex"}),
        (["Of businesses.", "Of a business."], {"business"}),
        (["Of colours.", "Of the color."], {"color"}),
        (["Of bacteria.", "Of a bacterium."], {"bacterium"}),
        (["Of children.", "Of children.", "Of a child."], {"child"}),
        (["Of a data set.", "Of the datasets.", "Of a dataset."], {"dataset", "data"}),
    ],
)
def test_irregular_plurals_and_british_spellings_are_no_terms_of_their_own(sentences, wanted):
    assert terms_of(sentences) == wanted


@pytest.mark.parametrize(
    ("sentences", "wanted"),
    [
        (["It is of AIDS.", "It is an aid."], {"AIDS", "aid"}),
        (["It is of AIDS.", "With the aids.", "It is an aid."], {"AIDS", "aid"}),
        (["It is on Ceres."] * 3 + ["It has ceres.", "It has a cere."], {"Ceres", "cere"}),
        (["It is on Ceres.", "It has a cere."], {"Ceres", "cere"}),
        (["It is an anime.", "It is an animal."], {"anime", "animal"}),
    ],
)
def test_different_words_are_different_terms(sentences, wanted):
    assert terms_of(sentences) == wanted


def aliases_of(sentences):
    texts = [*sentences * 4, *["1"] * 12 * len(sentences)]
    terms = choose_terms(read_words(read_text(map(Document, texts), get_language("en"))))
    return {name: set(more) for name, more in zip(terms.names, terms.aliases, strict=True) if more}


def test_an_abbreviation_joins_its_phrase():
    found = aliases_of(["By magnetic resonance imaging (MRI).", "With an MRI."])
    assert found == {"magnetic resonance imaging": {"MRI"}}


@pytest.mark.parametrize(
    "sentences",
    [
        ["A carotid artery (CA).", "A cardiac arrest (CA).", "With a CA."],
        ["Of acute lymphoblastic leukemia (ALL).", "With ALL.", "It is all of them."],
        ["At the echo time (TE).", "With a TE."],
        ["Of the weather (NASA).", "At NASA."],
    ],
)
def test_a_doubtful_abbreviation_joins_nothing(sentences):
    assert aliases_of(sentences) == {}


def test_a_word_that_is_mostly_a_verb_may_end_a_compound():
    assert "boarding pass" in terms_of(["It is the boarding pass.", "On a boarding pass."])


def test_a_verb_or_an_adverb_is_no_term_for_being_rare_or_capitalised():
    sentences = ["It computes them electrically.", "Acme Provides help.", "It provides them."]
    assert not {"computes", "electrically", "provides", "Provides"} & terms_of(sentences)


def test_a_phrase_is_spelt_as_it_stands_alone_in_running_text():
    sentences = ["On Side Effects."] * 2 + ["On a side effect.", "At the leading edge."]
    sentences += ["A leading-edge flap.", "A leading-edge slat."]
    assert {"side effect", "leading edge"} <= terms_of(sentences)


def test_terms_keep_their_usual_spelling():
    sentences = ["Rivers of the USA.", "By a river with a café.", "At the River, in Zürich."]
    assert terms_of(sentences) == {"river", "USA", "café", "Zürich"}


def test_the_rarest_and_the_commonest_are_left_out():
    texts = ["A page on a cat."] * 3 + ["A page on a dog."] * 2 + ["A page."] * 5
    text = read_text([Document("", each) for each in texts], get_language("en"))
    assert choose_terms(read_words(text)).names == ["cat"]


def test_phrases_are_terms_but_their_fragments_are_not():
    found = terms_of(
        ["The solar system.", "In New York City.", "For the given axis.", "A two-sided test."]
    )
    assert {"solar system", "New York City", "axis"} <= found
    assert not {"York City", "given axis", "sided test"} & found


def test_a_verb_with_its_object_is_no_phrase():
    found = terms_of(["By reading data.", "At the leading edge."])
    assert found & {"reading data", "leading edge"} == {"leading edge"}


def test_a_persons_role_and_surname_make_no_further_headings():
    texts = ["With coach Mike Ruddock. For Ruddock.", "By Mike Ruddock. To Ruddock.", "1", "2"] * 4
    terms = choose_terms(read_words(read_text(map(Document, texts), get_language("en"))))
    assert "coach Mike Ruddock" not in terms.names
    whole = {
        name for name, part in zip(terms.names, terms.usage.is_fragment, strict=True) if not part
    }
    assert whole == {"Mike Ruddock"}


def test_a_phrase_never_crosses_punctuation():
    assert terms_of(["A cat, dog. Horse; goat"]) == {"cat", "dog", "Horse", "goat"}


def test_the_words_of_an_address_are_no_terms():
    assert terms_of(["The matrix is at http://example.org/manual and so on."]) == {"matrix"}


def test_identifiers_are_no_terms():
    assert terms_of(["The matrix of scipy.sparse and of max_value."]) == {"matrix"}


@pytest.mark.parametrize(
    ("language", "sentences", "wanted", "unwanted"),
    [
        ("de", ["Die Flüsse fließen schnell.", "Ein Fluss."], {"Fluss"}, {"Flüsse", "fließen"}),
        ("de", ["Das Passwort eingeben."], {"Passwort"}, {"eingeben"}),
        ("es", ["Ella escribió las novelas.", "Una novela."], {"novela"}, {"novelas", "escribió"}),
        ("es", ["En el sistema solar y la física."], {"sistema solar", "física"}, {"físico"}),
        ("fr", ["Il mange avec l'école et les écoles."], {"école"}, {"écoles", "mange"}),
        ("ru", ["Это река.", "У реки."], {"река"}, {"реки", "Это"}),
        ("sw", ["Simba na tembo.", "Na simba."], {"simba", "tembo"}, {"na"}),
        ("ja", ["データを削除してください"], {"削除"}, {"ください"}),
        ("zh", ["北京的大学", "在北京"], {"北京"}, {"北"}),
    ],
)
def test_other_languages(language, sentences, wanted, unwanted):
    found = terms_of(sentences, language)
    assert wanted <= found
    assert not unwanted & found


@given(
    st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=4).map(tuple), unique=True),
    st.lists(st.tuples(st.integers(-1, 4), st.sampled_from(list(Gap)))),
)
def test_the_lexicon_finds_what_a_plain_scan_finds(terms, words):
    lemma = np.array([word for word, _ in words], np.int32)
    gap = np.array([gap for _, gap in words], np.uint8)
    lexicon = LemmaTrie.of(terms, np.arange(5, dtype=np.uint64), np.arange(5, dtype=np.int32))
    expected = [
        (number, start, len(term))
        for number, term in enumerate(terms)
        for start in range(len(words))
        if tuple(lemma[start : start + len(term)]) == term
        and (gap[start + 1 : start + len(term)] <= Gap.SPACE).all()
    ]
    assert sorted(zip(*lexicon.find(lemma, gap), strict=True)) == expected
