from hypothesis import given
from hypothesis import strategies as st

from clustering.text import get_language
from searchui.index.profile import Profile
from searchui.index.snippets import SNIPPET_LENGTH, Highlighter

FILLER = "Nothing of note happens in this sentence. "


def highlighter(*matches, phrases=(), language="en"):
    profile = Profile(get_language(language))
    return Highlighter(profile.language, map(profile.stems, matches), map(profile.stems, phrases))


def shown(marked):
    forms = {"": "{}", "match": "[{}]", "phrase": "<{}>"}
    return "".join(forms[kind].format(piece) for piece, kind in marked)


def test_every_form_of_a_word_is_marked_and_nothing_else():
    texts = ["Cafés, CAFE and cafeteria", "", "ｃａｆｅ́ dying"]
    assert list(map(shown, highlighter("café", "die").mark(texts))) == [
        "[Cafés], [CAFE] and cafeteria",
        "",
        "[ｃａｆｅ́] [dying]",
    ]


def test_a_categorys_phrases_never_push_the_query_out_of_a_snippet():
    near, far = "A city on the coast, with a port.", "It has a bank by the port."
    texts = [f"{near} {FILLER * 20}{far}", f"{far} {FILLER * 20}{near}", f"{FILLER * 20}{near}"]
    *both, phrases_only = highlighter("bank", phrases=["city", "coast", "port"]).snippets(texts)
    assert all("a [bank] by the <port>" in shown(snippet) for snippet in both)
    assert "<city>" in shown(phrases_only)


def test_a_phrase_is_marked_only_whole_and_within_one_text():
    marker = highlighter("red fox", "北京", phrases=["big dog"])
    texts = ["red hen, red foxes, big dogs, red", "fox 在北京京"]
    assert list(map(shown, marker.mark(texts))) == [
        "red hen, [red foxes], <big dogs>, red",
        "fox 在[北京]京",
    ]


def test_a_stem_that_starts_unlike_its_word_is_marked():
    assert shown(highlighter("baca", language="id").mark(["dia membaca"])[0]) == "dia [membaca]"


def test_a_snippet_starts_at_the_sentence_with_the_most_words():
    text = f"A fox. {FILLER * 20}Here the fox meets a hen. {FILLER * 20}"
    [snippet] = highlighter("fox", "hen").snippets([text])
    assert shown(snippet).startswith("… Here the [fox] meets a [hen]. Nothing")
    assert snippet.text.endswith(" …")


def test_a_match_deep_in_a_long_text_is_found():
    [snippet] = highlighter("fox").snippets([f"{FILLER * 5000}A fox."])
    assert shown(snippet) == "… A [fox]."


def test_a_lookalike_does_not_hide_a_later_match():
    texts = [f"A foxglove. {FILLER * 20}A {word}." for word in ("fox", "FÓX")]
    assert list(map(shown, highlighter("fox").snippets(texts))) == ["… A [fox].", "… A [FÓX]."]


def test_every_match_in_a_snippet_is_marked():
    for padding in range(0, 400, 7):
        [snippet] = highlighter("fox").snippets(["so " * padding + "a fox and " * 99])
        assert shown(snippet).count("[fox]") == snippet.text.count("fox") > 0


def test_without_a_match_the_snippet_is_the_opening():
    for marker in (highlighter("fox"), highlighter()):
        long, short = marker.snippets([FILLER * 20, "Short."])
        assert long.text.startswith(FILLER)
        assert short.text == "Short."


@given(
    st.lists(
        st.sampled_from(["fox", "foxglove", " ", ". ", "\n", "x" * 97, "北", "\ud800"]), max_size=60
    )
)
def test_marks_keep_the_text_and_snippets_show_a_match(pieces):
    text, marker = "".join(pieces), highlighter("fox")
    [whole], [snippet] = marker.mark([text]), marker.snippets([text])
    assert whole.text == text
    assert len(snippet.text) <= SNIPPET_LENGTH + 4
    assert {piece for piece, kind in snippet if kind} == {piece for piece, kind in whole if kind}
