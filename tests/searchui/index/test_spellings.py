"""A word is found, and marked, however it is written."""

import random
from itertools import chain

import pytest

from searchui.index.syntax import quote

SPELLINGS = {
    "en": [
        "café cafe CAFÉ cafe\u0301 ｃａｆｅ",
        "O'Brien O’Brien oʼbrien obrien O'Brien's",
        "Hawaiʻi Hawai'i Hawaii",
        "ʿAli Ali",
        "don't dont",
        "COVID-19 covid19 Covid‑19",
        "U.S.A. USA",
        "e-mail email E-mails",
        "1,000 1000 1\u202f000 1'000 ١٠٠٠ १०००",
        "2,500,000 2500000",
        "978-0-13-468599-1 9780134685991 978.0134.685991",
        "4410-B-17 4410b17",
        "ﬁnance finance fi\xadnance fin\u200bance fin\u200dance fin\ufeffance",
        "ｶﾞｲﾄﾞ ガイド",
    ],
    "de": ["Straße STRASSE STRAẞE", "Müller Mueller Muller", "3.000 3000"],
    "tr": ["İstanbul istanbul ISTANBUL İstanbul'da", "Işık ışık isik"],
    "el": ["ΟΔΟΣ οδός οδοσ", "ᾠδή ωδή"],
    "ru": ["ёлка елка ЁЛКА", "за́мок замок"],
    "hi": ["ज़िंदगी जिंदगी ज़िन्दगी", "\u095bरूरत जरूरत", "हिन्दी हिंदी", "गाँव गांव"],
    "ar": ["مدرسة مدرسه مَدْرَسَة مـدرسـة", "أحمد احمد", "مستشفى مستشفي", "كتاب کتاب"],
    "he": ["שָׁלוֹם שלום", "צה״ל צהל", "ג׳ון ג'ון"],
    "ca": ["col·legi collegi"],
}


@pytest.mark.parametrize("language", SPELLINGS)
def test_spellings_find_and_mark_each_other(index, language):
    index.configure(language)
    groups = [group.split(" ") for group in SPELLINGS[language]]
    keys = {word: key for key, word in enumerate(chain(*groups))}
    index.write(*(f"{'zzz ' * 99}({word}) zzz" for word in keys))
    for group in groups:
        same = {keys[word] for word in group}
        for typed in group:
            for query in (typed, f'"{typed}"', f"text:{typed}"):
                assert index.found(query) == same, query
            assert index.found(f"zzz -{typed}") == set(keys.values()) - same
            for word in group:
                assert index.marked(typed, keys[word]) == [word.rstrip(".")], (typed, word)


@pytest.mark.parametrize(
    ("language", "text", "query"),
    [
        ("en", "3.14", "314"),
        ("en", "1.500", "1500"),
        ("en", "a 1-2 win", "12"),
        ("en", "v1.2", "v12"),
        ("en", "she'll go", "shell"),
        ("en", "C++/CLI and C#", "C"),
        ("en", "in 2005 a man", "2005a"),
        ("en", "e-mail about COVID-19", '"email covid19"'),
        ("de", "1,500", "1500"),
        ("fr", "l'une", "lune"),
        ("ru", "мой", "мои*"),
    ],
)
def test_spellings_that_stay_apart(index, language, text, query):
    index.configure(language)
    index.write(text)
    assert (index.found(quote(text)), index.found(query)) == ({0}, set())


def test_a_phrase_may_have_more_marks_or_fewer(index):
    index.write("email address", "e-mail address", "a COVID-19-related death", "covid 19 related")
    assert index.found('"e-mail address"') == {0, 1}
    assert index.found('"covid19 related"') == index.found("covid19") == {2, 3}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("ฉันชอบดื่มน้ำมะพร้าวมาก", "น้ำ"),
        ("ຂ້ອຍມັກກິນເຂົ້າໜຽວຫຼາຍ", "ເຂົ້າໜຽວ"),
        ("ខ្ញុំរៀនភាសាខ្មែររាល់ថ្ងៃ", "ខ្មែរ"),
        ("ខ្ញុំ\u200bរៀន\u200bភាសា\u200bខ្មែរ", "រៀន\u200bភាសា"),
        ("ကျွန်တော်မြန်မာစာသင်နေတယ်", "မြန်မာ"),
    ],
    ids=["Thai", "Lao", "Khmer", "Khmer with hidden spaces", "Burmese"],
)
def test_a_word_is_found_and_marked_in_the_middle_of_a_sentence(index, text, word):
    index.write(text, "other")
    typed = word.replace("\u200b", "")
    assert (index.found(typed), index.search(typed).partial) == ({0}, False)
    assert index.marked(typed, 0) == [word]


def test_scripts_without_spaces_and_with_vowel_signs(index):
    index.write(
        "我住在北京市", "京北", "私は日本語を話します", "यह किताब अच्छी है", "वह कातिब है", "ฉันกินข้าว"
    )
    expected = {"北京": {0}, "日本語": {2}, "किताब": {3}, "ข้าว": {5}, "北京*": {0}}
    assert {query: index.found(query) for query in expected} == expected
    sentence = index.search("北京有什么好吃的")
    assert (sentence.keys, sentence.partial) == ([0], True)


def test_words_run_together_or_with_a_particle_give_partial_matches(index):
    index.write("苹果公司发布了新的手机", "김치와 불고기를")
    assert (index.found("苹果手机"), index.found("김치를")) == ({0}, {1})


def test_an_elided_article_is_not_required(index):
    index.configure("fr")
    index.write("une eau claire", "l’eau", "l'air")
    assert index.found("l'eau") == {0, 1}


def test_any_run_of_words_and_marks_finds_and_marks_itself(index):
    chance = random.Random(5)
    pieces = [*"-.,'’/@:·\u200b\u0301ʻ北éxB1", "000", "ab", "covid"]
    texts = ["x" + "".join(chance.choices(pieces, k=6)) for _ in range(60)]
    index.write(*texts)
    for key, text in enumerate(texts):
        assert key in index.found(text) & index.found(quote(text)), ascii(text)
        assert index.marked(text, key), ascii(text)


def test_a_footnote_is_no_part_of_its_word(index):
    index.write("Salt water¹ covers 5 km².")
    assert index.found("water") == index.found('"salt water"') == index.found("km2") == {0}
