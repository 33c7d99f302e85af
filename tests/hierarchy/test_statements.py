import numpy as np
import pytest

from clustering.text import Document, get_language
from hierarchy.statements import Reason, find_statements
from hierarchy.text import read_text
from hierarchy.words import read_words


def stated(title, body, language="en"):
    text = read_text([Document(title, body)], get_language(language))

    def written(span):
        return text.written(np.array([span[0]]), np.array([span[1] - 1]))[0]

    return {(written(a), written(b), why) for a, b, why in find_statements(read_words(text))}


@pytest.mark.parametrize(
    ("language", "title", "body", "kind"),
    [
        ("en", "Nile", 'The "Nile" (6,650 km, or so) is a river in Africa.', "river"),
        ("en", "Lark", "Larks are passerine birds of the family Alaudidae.", "passerine birds"),
        ("en", "Oak", "An oak is a large genus of trees.", "trees"),
        ("en", "Algebra", "Algebra is the branch of mathematics that uses letters.", "mathematics"),
        ("en", "Rome", "Rome, also called Roma, is one of the oldest cities.", "oldest cities"),
        ("en", "Mercury (planet)", "Mercury is a planet orbiting stars.", "planet"),
        ("de", "Rhein", "Der Rhein ist ein langer Fluss in Europa.", "langer Fluss"),
        ("nl", "Rijn", "De Rijn is een rivier in Europa.", "rivier"),
        ("es", "Nilo", "El Nilo es un río que cruza Egipto.", "río"),
        ("fr", "Loire", "La Loire est un fleuve qui traverse la France.", "fleuve"),
        ("it", "Tevere", "Il Tevere è un fiume che bagna Roma.", "fiume"),
        ("pt", "Tejo", "O Tejo é um rio que banha Lisboa.", "rio"),
    ],
)
def test_a_document_defines_its_title(language, title, body, kind):
    assert (title.split(" (")[0], kind, Reason.TITLE) in stated(title, body, language)


def test_later_nouns_of_a_definition_count_apart():
    found = stated("Keats", "John Keats was an English poet, critic and surgeon.")
    assert {(kind, why) for name, kind, why in found if name == "Keats"} == {
        ("English poet", Reason.TITLE),
        ("critic", Reason.ASIDE),
        ("surgeon", Reason.ASIDE),
    }


def test_a_definition_may_name_its_field():
    found = stated("Momentum", "In physics, momentum is a quantity.")
    assert ("Momentum", "physics", Reason.FIELD) in found


@pytest.mark.parametrize(
    "body",
    ["We buy metals such as copper, zinc and tin.", "For copper, zinc, tin and other metals."],
)
def test_lists_of_examples(body):
    assert stated("", body) == {
        (each, "metals", Reason.EXAMPLE) for each in ("copper", "zinc", "tin")
    }


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Minutes", "The meeting was a disaster."),  # the sentence is not about the title
        ("Whale", "A whale is not a fish."),
        ("", "It rained. The city is a port."),  # one city, not all
        ("Aviator", "Aviator was named best picture."),
        ("Minister defends law", "The minister says the law is a necessity."),  # a headline
        ("", "A site including news and photos."),  # parts, not kinds
        ("Oak", "The oak grew. It is a tree."),
    ],
)
def test_what_defines_nothing(title, body):
    assert stated(title, body) == set()


@pytest.mark.parametrize(
    "run", ["big ", "big, ", "cat, ", "is ", "kind of ", "such as ", "a big cat, "]
)
def test_a_statement_is_found_after_a_long_run_of_one_pattern(run):
    body = f"Zebra is {run * 3000} and other of. Such as. A wren is a bird."
    assert ("wren", "bird", Reason.SENTENCE) in stated("Zebra", body)
