import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchui.errors import UserError
from searchui.search.dictionaries import Allowance, Dictionary


def dictionary(allowance=None, **entries):
    return Dictionary([entries], allowance or Allowance())


@pytest.mark.parametrize(
    ("notation", "entry", "matched", "unmatched"),
    [
        ("exact", "coupon", "coupon", "Coupon"),
        ("glob", "more information", "More Information", "more information here"),
        ("glob", "more *", "More", "Much more"),
        ("glob", "+ more", "Very much more", "More"),
        ("glob", "+? more *?", "Much more", "More of it"),
        ("glob", "? more", "Much more", "Very much more"),
        ("glob", '"Rating***" *', "Rating*** of it", "rating*** of it"),
        ("glob", r"'it\'s' a\*", "it's A*", "It's a*"),
        ("glob", "c++ what?", "C++ What?", "C what"),
        ("regexp", "oup", "Coupon", "COUPON"),
        ("regexp", r"(?i)^about\s+\d+\z", "About 12", "About 12 more"),
        ("regexp", r"\Q(?R)+\E$", "a(?R)+", "R"),
        ("regexp", r"^\(?\p{Lu}[a-z&&[^b]]++(?<!c)$", "Éa", "Éb"),
    ],
)
def test_notations(notation, entry, matched, unmatched):
    matches = dictionary(**{notation: [entry]})
    assert (matches(matched), matches(unmatched)) == (True, False)


@pytest.mark.parametrize("glob", ["", " ", "*", "? +", "coup*", "*pon", '"coupon', "coupon\\"])
def test_an_invalid_glob_is_ignored(glob):
    assert not dictionary(glob=[glob])("coupon")


@given(st.lists(st.sampled_from("ab?*+"), max_size=6), st.lists(st.sampled_from("abc"), max_size=6))
def test_globs_agree_with_a_regular_expression_over_letters(parts, words):
    literal = "".join(f".{part}" if part in "*+" else part.replace("?", ".") for part in parts)
    expected = bool({"a", "b"} & set(parts) and re.fullmatch(literal, "".join(words)))
    assert dictionary(glob=[" ".join(parts)])(" ".join(words)) == expected


@given(st.text(r"()[]{}?*+|\^$.-,:=!<>&019aeipPQENgL", max_size=12))
def test_any_pattern_works_or_is_refused(pattern):
    try:
        assert dictionary(regexp=[pattern])("a (label)") in (True, False)
    except UserError as error:
        assert "regular expression" in str(error)


@pytest.mark.parametrize(
    "patterns",
    [
        ["a{99999999}"],
        ["((a{200}){200}){200}"],
        ["(" * 20 + "a" + ")+" * 20],
        ["(?x)a{9 9 9 9 9 9}"],
        ["(a{999})(?#){999}"],
        ["(?R)"],
        ["(" * 3000 + ")" * 3000],
        ["a" * 10_001],
        [f"{number}a{{9999}}" for number in range(100)],
    ],
    ids=lambda patterns: patterns[0][:24],
)
def test_patterns_that_are_costly_to_compile_are_refused(patterns):
    with pytest.raises(UserError):
        dictionary(regexp=patterns)


def test_one_slow_match_is_stopped():
    allowance = Allowance()
    matches = dictionary(allowance, regexp=[r"^(a|aa)+\1$"])
    allowance.seconds = 0.05
    with pytest.raises(UserError, match="limit of 2 s"):
        matches("a" * 80 + "b")


@pytest.mark.parametrize("entries", [{"regexp": ["b"]}, {"glob": ["* a * b"]}])
def test_many_quick_matches_share_the_allowance(entries):
    allowance = Allowance()
    matches = dictionary(allowance, **entries)
    allowance.seconds = 0.01
    with pytest.raises(UserError, match="limit of 2 s"):
        any(matches("a a a") for _ in range(1_000_000))
