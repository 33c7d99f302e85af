import re
import subprocess
import sys

import numpy as np
import pytest
import Stemmer
from hypothesis import given, settings
from hypothesis import strategies as st

from clustering.text import LANGUAGES, Document, Gap, analyze, fold, get_language, hash_words
from clustering.text.hashing import number_distinct

ENGLISH = get_language("en")
quick = settings(max_examples=100, deadline=None, derandomize=True)


def read(text, code="en"):
    analysis = analyze([Document("", text)], get_language(code))
    every = np.arange(len(analysis.words))
    return analysis.written(every, every), analysis.words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C++, C# and vitamin C", "C++ C# and vitamin C"),
        ("it isn’t 'W-2'", "it isn’t W 2"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("cafe\u0301\x00b\ud800c", "cafe\u0301 b c"),
        ("water¹² in km², 10⁶ CO₂ ¹⁴C", "water ¹² in km² 10⁶ CO₂ ¹⁴C"),
        ("北京abc", "北 京 abc"),
    ],
)
def test_words(text, words):
    assert read(text)[0] == words.split()


def test_gaps():
    gaps = ENGLISH.scan(["One two-three, four. Five\nsix\n\nJ. Doe"]).gap
    names = "STOP SPACE JOINED PAUSE STOP SPACE STOP SPACE"
    assert " ".join(Gap(gap).name for gap in gaps) == names


@quick
@given(st.lists(st.text("abAB19 .,-\n"), max_size=4), st.integers(1, 5))
def test_scanning_matches_a_regular_expression(texts, limit):
    tokens = ENGLISH.scan(texts, limit)
    spans = [[m.span() for m in re.finditer(r"\w+", text)][:limit] for text in texts]
    assert np.diff(tokens.bounds).tolist() == list(map(len, spans))
    assert list(zip(tokens.start, tokens.end, strict=True)) == [s for each in spans for s in each]


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("en", "cafe café CAFÉ cafe\u0301 ｃａｆｅ cafés"),
        ("en", "zorbling Zorblings ZÖRBLED"),
        ("es", "organización organizaciones ORGANIZACION"),
        ("de", "Straße STRASSE Straßen"),
        ("ru", "Река реки рекой"),
        ("zh", "德国 德國"),
    ],
)
def test_spellings_share_a_stem(code, spellings):
    assert len(set(read(spellings, code)[1]["stem"])) == 1


@quick
@given(st.from_regex(r"[a-zA-Zéß]{1,9}", fullmatch=True))
def test_the_lexicon_agrees_with_the_stemmer(word):
    assert read(word)[1]["stem"] == hash_words(ENGLISH.stems([fold(word)]))


def test_context_settles_a_class():
    assert read("Play the play with Rice")[1]["kind"].tobytes() == b"VaNxP"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("zh", "水星 是 太阳系 的 行星"),
        ("ja", "マーキュリー は 太陽系 の 惑星 です"),
        ("ko", "태양계 의 행성"),
    ],
)
def test_unspaced_scripts_are_cut_into_words(code, words):
    assert read(words.replace(" ", ""), code)[0] == words.split()


def test_every_snowball_language_has_a_code():
    named = {name.lower() for name in LANGUAGES.values()}
    assert {name for name in Stemmer.algorithms() if "porter" not in name} <= named
    assert get_language("pt_BR") is get_language("pt")


@quick
@given(st.lists(st.integers(0, 20).map(lambda n: n << 40)))
def test_number_distinct_matches_a_dict(keys):
    numbers, first = number_distinct(np.array(keys, np.uint64))
    distinct = list(dict.fromkeys(keys))
    assert numbers.tolist() == list(map(distinct.index, keys))
    assert first.tolist() == list(map(keys.index, distinct))


@pytest.mark.parametrize(
    ("code", "singular", "plural"),
    [("es", "ciudad", "ciudades"), ("es", "mujer", "mujeres"), ("pt", "lugar", "lugares")],
)
def test_a_noun_that_ends_like_a_verb_shares_its_plural_s_stem(code, singular, plural):
    assert len(set(get_language(code).stems([singular, plural]))) == 1


def test_dutch_has_word_classes_without_holding_the_whole_model():
    script = """
import psutil
from clustering.text import Document, analyze, get_language
kinds = analyze([Document("", "de oude rivier stroomt")], get_language("nl")).words["kind"]
print(kinds.tobytes().decode(), psutil.Process().memory_info().rss >> 20)
"""
    kinds, megabytes = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert kinds == "aANV"
    assert int(megabytes) < 600
