"""What people type, and what they should get."""

from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from searchui.errors import UserError
from searchui.index.batch import Entry
from searchui.index.syntax import quote

GARDEN = ["Water is a liquid.", "Water the plant.", "A plant grows.", "Fire is hot.", "Cold water"]


def test_operators(index):
    index.write(*GARDEN)
    water, dry = {0, 1, 4}, {2, 3}
    expected = {
        "what is water?": water,
        "water?!": water,
        "WATERS": water,
        "water -plant": {0, 4},
        "water –plant": {0, 4},
        "water －plant": {0, 4},
        "water NOT plant": {0, 4},
        "water AND NOT plant": {0, 4},
        "water -(plant OR cold)": {0},
        'water -"the plant"': {0, 4},
        "water - plant": {0, 1, 2, 4},
        "water AND plant": {1},
        "+water +plant": {1},
        "liquid OR fire": {0, 3},
        "water liquid OR cold": {0, 4},
        "water AND cold OR fire": {3, 4},
        "water AND (cold OR fire)": {4},
        "（cold OR fire） AND water": {4},
        "fire OR (water plant)": {1, 3},
        "fire OR -water": dry,
        "-water": dry,
        "NOT NOT water": water,
        "NOT (NOT water)": water,
        "water^0": water,
        "water~2": water,
        '"cold water"~3': {4},
        '"water': water,
        "(water OR": water,
        "water))": water,
        "OR water AND": water,
        "water () NOT": water,
        "AND": set(),
        "???": set(),
        '""': set(),
        "🙂": set(),
        "pla*": {1, 2},
        "PLA* -gro*": {1},
        "* water": water,
        "**water**": water,
        "2*3": set(),
        "* -water": dry,
        "*": water | dry,
        " ": water | dry,
    }
    assert {query: index.found(query) for query in expected} == expected


def test_full_matches_come_first_and_partial_ones_are_flagged(index):
    index.write("cat " * 9, "A cat may see a long line of words and then a dog.", "dog", "bird")
    result = index.search("cat dog")
    assert (result.keys[0], set(result.keys), result.total) == (1, {0, 1, 2}, 3)
    assert (result.partial, result.full_matches) == (True, 1)
    assert result.scores == sorted(result.scores, reverse=True)
    assert index.search("cat dog", limit=1).total == 3
    assert index.ranked("Why does my bird sing at night?") == [3]
    assert not index.search("cat").partial


def test_enough_full_matches_need_no_partial_ones_even_when_narrowed(index):
    index.configure(kind="keyword")
    entries = [Entry(key, text="cat dog", fields={"kind": str(key % 5)}) for key in range(10)]
    index.write(*entries, Entry(10, text="cat", fields={"kind": "0"}))
    assert index.search("cat dog").total == 10
    assert index.found("cat dog", filters={"kind": ["0"]}) == {0, 5}


def test_phrases_exclusions_and_a_typed_and_are_never_relaxed(index):
    index.write("red fox", "fox red", "red dog", "red fox and hen")
    assert index.found('"red fox" unicorn') == {0, 3}
    assert index.found("red fox -hen") == {0, 1, 2}
    assert index.found("red AND unicorn") == set()
    assert index.found("fox AND red unicorn pegasus") <= {0, 1, 3}
    assert index.found('"dog red"') == set()


def test_titles_and_word_order_count(index):
    index.write(
        Entry(0, "Lakes", "water in rivers"),
        Entry(1, "Water towers", "water for water mains"),
        Entry(2, "Water", "a liquid"),
        Entry(3, "Trips", "york has new walls"),
        Entry(4, "Trips", "new york has walls"),
    )
    assert index.ranked("water") == index.ranked("what is water?") == [2, 1, 0]
    assert index.ranked("new york") == [4, 3]


def test_an_exact_title_comes_first(index):
    long = "The contraction of satellite orbits under the influence of air drag, part "
    titles = ["Anime", "Animal", "Road", "On the Road", "Database", long + "I", long + "II"]
    index.write(*(Entry(key, title, f"{title} data base") for key, title in enumerate(titles)))
    index.write(Entry(9, "Notes", " ".join(titles * 5)))
    for key, title in enumerate(titles):
        for query in (title.lower(), quote(title), f"title:{quote(title)}"):
            assert index.ranked(query)[0] == key, query
    assert index.ranked("data base")[0] == 4


def test_a_title_that_is_a_part_of_the_query_does_not_come_first(index):
    index.write(
        Entry(0, "Water", f"A plant. {'Other words. ' * 9}"),
        Entry(1, "A water plant of ponds", "Plant in water"),
        *(Entry(key, "Sand", "Dry") for key in range(2, 99)),
    )
    assert index.ranked("water AND plant") == index.ranked('"water" plant') == [1, 0]


def test_the_ending_that_was_typed_ranks_higher(index):
    index.write("animals and animals", "an animation of some length")
    assert index.ranked("animation") == [1, 0]


def test_symbols_tell_words_apart(index):
    index.write("I write C++.", "C# is newer", "Take vitamin C daily", "Vitamin D", "Vitamin A")
    assert index.found("C++") == index.found("ｃ＋＋") == {0}
    assert index.found("C#") == index.found("c♯") == {1}
    assert index.found("vitamin C") == {2}
    assert index.ranked("vitamin A")[0] == 4


@pytest.mark.parametrize("code", ["W-2", "4410-B-17", "ada@example.org", "foo:bar", "v1.2", "a_b"])
def test_the_document_with_a_code_is_first(index, code):
    apart = "".join(letter if letter.isalnum() else " " for letter in code)
    index.write(
        Entry(0, apart, f"{apart} {apart}"),
        Entry(1, text=apart[::-1]),
        Entry(2, text=f"A long text that names {code.lower()}, once, among many other words."),
    )
    assert index.ranked(code)[0] == index.ranked(f"the {code}?")[0] == 2
    assert 1 not in index.found(code)


def test_compounds_are_found_however_written(index):
    index.write("wi-fi", "WiFi", "wi fi", Entry(3, id="PMC123"), Entry(4, "x", id="1945"))
    assert index.found("Wi‑Fi") == {0, 1, 2}
    assert index.found("pmc123") == index.found("id:pmc123") == {3}
    assert (index.found("1945"), index.found("id:1945")) == (set(), {4})


def test_any_quotation_marks_make_a_phrase(index):
    index.write("red fox", "fox red", 'a 5" disk and a 3" one')
    for marks in ['""', "“”", "„“", "«»", "「」", "＂＂"]:
        assert index.found(f"{marks[0]}red　fox{marks[1]}") == {0}
    assert index.found('5" 3"') == {2}


def test_stop_words_alone_are_searched(index):
    index.write("Who is the king?", "The Who played.", "To be, or not to be", "not to be or to")
    assert index.ranked("the who") == [1, 0]
    assert index.ranked('"to be or not to be"') == [2]
    assert index.ranked("to be or not to be")[0] == 2


def test_a_prefix_goes_by_spelling_and_not_by_stem(index):
    index.write("organ", "organization", Entry(2, "Organizers"), "part 4410-B-17", "running")
    assert index.found("organiz*") == {1, 2}
    assert index.found("title:organiz*") == {2}
    assert index.found("4410-B*") == {3}
    assert index.found("runni*") == {4}


def test_a_wide_prefix_is_answered_but_not_within_a_field(index):
    index.write(*(f"con{number}" for number in range(600)))
    assert index.search("con*").total == 600
    with pytest.raises(UserError, match="more than 500 words"):
        index.search("text:con*")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("*tion", "can only end a word"),
        ("wa*er", "can only end a word"),
        ("c*", "at least 2 letters"),
        ("ab* " * 9, "may have 8"),
        ("word " * 1000, "2,000 characters"),
        ("a " * 101, "100 words"),
        ("(" * 1000 + "a" + ")" * 999, "brackets"),
        ("title:*", "Type a word"),
        ("date:2021..2019", "Write date:2019..2021"),
        ("date:soon", "holds dates"),
        ("date:2021-13", "holds dates"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_say_why(index, query, message):
    index.write("water")
    with pytest.raises(UserError, match=message):
        index.search(query)


def test_fields_and_ranges(index):
    index.configure(year="number", seen="date", **{"First Author": "keyword"})
    index.write(
        Entry(0, "Fox", "owl", date(2020, 3, 14), {"year": 1990, "First Author": "Ada Lovelace"}),
        Entry(1, "Owl", "fox", date(2020, 10, 1), {"year": 2000.5, "First Author": ["Bo", "Ada"]}),
        Entry(2, "Ada", "hen", date(2021, 1, 1), {"year": -5, "seen": "1999-12-31"}),
    )
    expected = {
        "title:fox": {0},
        "Text:fox": {1},
        "title:(fox OR ada)": {0, 2},
        "-title:fox": {1, 2},
        "title:-fox": {1, 2},
        "title: fox": {0, 1},
        "lovelace": {0},
        "first_author:ada": {0, 1},
        'First-Author:"ada lovelace"': {0},
        'first_author:"bo ada"': set(),
        "first_author:love*": {0},
        "first_author:*": {0, 1},
        "-first_author:*": {2},
        "year:1990": {0},
        "year: 1,990": {0},
        "year = 1990": {0},
        "year>1990": {1},
        "year:>= 1990": {0, 1},
        "year:1990-2001": {0, 1},
        "year:-9...-1": {2},
        "year:-5": {2},
        "year:1990..2001": {0, 1},
        "year:..1990": {0, 2},
        "year:>1990": {1},
        "year:>=1990": {0, 1},
        "year:<1990": {2},
        "year:[1990 TO *]": {0, 1},
        "year:{1990 to 2000.5]": {1},
        "year:(1990 OR 2000.5)": {0, 1},
        "year:1990 unicorn": set(),
        "date:2020": {0, 1},
        "date:2020-3": {0},
        "date:2020/03/14": {0},
        "date:2020-04..2021": {1, 2},
        "date:2019–2020": {0, 1},
        "date > 2020, hen": {2},
        "date: 12 hen": {2},
        "date:>2020": {2},
        "date:<=2020": {0, 1},
        "date:<2020-10": {0},
        "date:<2020-10-01": {0},
        "date:<2020": set(),
        "seen:*": {2},
    }
    assert {query: index.found(query) for query in expected} == expected


def test_synonyms_and_stop_words_apply_without_reindexing(index):
    index.write("red car", "red automobile", "NYC", "New York", "york is new", "acme")
    index.configure(stop_words=("Acme",), synonyms=(("car", "automobile"), ("nyc", "New York")))
    assert index.found("cars") == index.found("acme car") == {0, 1}
    assert index.found('"red car"') == {0}
    assert index.found("nyc") == {2, 3}
    assert index.found("new york") == {2, 3, 4}


def test_refinements_alternatives_and_the_words_asked_for(index):
    index.write("metal bar", "copper wire", "zinc plate", "metal wire")
    assert index.found("metal", alternatives=["copper", "!"]) == {0, 1, 3}
    assert index.found("metal", alternatives=["copper"], refinements=["wire"]) == {1, 3}
    assert index.found("", refinements=["wire", "metal OR zinc"]) == {3}
    assert index.search('Métal -zinc "a bar"').words == ["Métal", "a", "bar"]


def test_alternatives_do_not_undo_exclusions_or_fields(index):
    index.write("metal bar", "copper wire", Entry(2, "Pipes", "copper"))
    assert index.found("metal -wire", alternatives=["copper"]) == {0, 2}
    assert index.found("metal title:pipes", alternatives=["copper"]) == {2}


def test_hostile_characters_are_text(index):
    index.write("<script>alert(1)</script>", "=1+1", "nul\0byte \ud800 half")
    assert index.found("<script>") == {0}
    assert index.ranked("=1+1")[0] == 1
    assert index.found("nul\0byte") == index.found("\ud800half") == {2}


PIECES = st.sampled_from(
    [*"()\"“-+*:.^~[]<> \0\ud800é北a1'", "AND ", " OR ", "NOT ", "title:", "date:", "n:", "water"]
)


def test_any_query_gets_results_or_a_message(index):
    index.configure(n="number")
    index.write(*GARDEN)

    @settings(max_examples=300, suppress_health_check=[HealthCheck.differing_executors])
    @given(st.lists(PIECES, max_size=12).map("".join))
    def check(query):
        try:
            result = index.search(query)
            result.facets({})
        except UserError:
            result = index.search(quote(query))
        assert result.total == len(set(result.keys))

    check()


@pytest.mark.parametrize("phrase", ['say "hi" OR', "-x* (y", "title:“z” 5", "5 «a»"])
def test_quote_makes_any_text_a_phrase(index, phrase):
    index.write(f"so {phrase} ends", " ".join(reversed(phrase.split())))
    assert index.found(quote(phrase)) == index.found(f"{quote(phrase)} OR {quote('7')}") == {0}
