"""Text that repeats for no reason of subject makes no category and no label."""

import random

import pytest

from clustering import Document, cluster
from tests.clustering.lists import blocks, members, phrases, results

NOTICE = (
    " This page was sent to you by the Acme Gazette. Subscribe to our newsletter for the weather."
    " We use cookies to show you relevant offers. All rights reserved."
)
STORY = (
    "High winds shut the harbour on Tuesday, stranding hundreds of ferry passengers, the coastguard"
    " said. Services should resume by Thursday morning."
)
PAPERS = ["Bugle", "Herald", "Evening Star", "Tribune", "Courier", "Observer"]


def assert_only_the_subjects(documents):
    found = cluster(documents, "jaguar")
    assert members(found) == blocks(12, 12, 12)
    said = set(" ".join(phrases(found)).lower().split())
    assert not said & {"acme", "gazette", "newsletter", "rights", "copyright"}


@pytest.mark.parametrize(
    ("title_end", "text_end"),
    [
        *((f" {mark} Acme Gazette", "") for mark in ("-", "|", "::", "/", "·")),
        ("", " - Acme Gazette"),
        ("", " Copyright 2024 Acme Gazette. All rights reserved."),
        ("", NOTICE),
    ],
)
@pytest.mark.parametrize("every", [1, 2, 3])
@pytest.mark.parametrize("full_stop", [".", ""])
def test_a_site_name_or_footer(title_end, text_end, every, full_stop):
    documents = [
        Document(title + title_end, text.removesuffix(".") + full_stop + text_end)
        if at % every == 0
        else Document(title, text)
        for at, (title, text) in enumerate(results())
    ]
    assert_only_the_subjects(documents)


def test_a_bare_name_after_every_result():
    assert_only_the_subjects([Document(title, f"{text} Acme") for title, text in results()])


def test_a_site_name_that_only_some_titles_set_off():
    assert_only_the_subjects(
        [
            Document(f"{title}{' - Home' * (at % 3 == 0)}, Acme Gazette", text)
            for at, (title, text) in enumerate(results())
        ]
    )


def test_a_long_footer_on_a_few_results():
    documents = results()
    documents[::5] = [Document(title, text + NOTICE) for title, text in documents[::5]]
    assert_only_the_subjects(documents)


def test_short_lines_that_end_alike_keep_their_subject():
    lines = [f"{word}{thing[0]} {thing}" for thing in ("printer", "router") for word in PAPERS]
    assert members(cluster(lines)) == blocks(6, 6)


def test_copies_count_once_and_stay_with_their_story():
    story = "A jaguar cat with spotted fur hunts prey in the jungle near Manaus, rangers report."
    copies = [Document(f"Rangers film a cat at night ({paper})", story) for paper in "ABCDEFGHJKLM"]
    found = cluster(results() + copies, "jaguar")
    assert members(found) == [[*range(12), *range(36, 48)], *blocks(12, 12, 12)[1:]]
    assert (found[0].labels[0], found[0].score) == ("cat", 13)


def test_copies_that_fit_nowhere_are_other():
    copies = [Document("Floods close the harbour", "Ferries stay in port until Friday.")] * 9
    assert members(cluster([*results(), *copies, "A recipe for plum jam."])) == blocks(12, 12, 12)


@pytest.mark.parametrize(
    "copy",
    [
        lambda at, paper: Document(f"Storm - {paper}", f"{paper}, Jan {at + 2} (AP) - {STORY}"),
        lambda at, paper: Document("Storm", " ".join(STORY.split()[: 22 - 2 * at])),
        lambda at, paper: Document(paper, " ".join(STORY.split()[at : at + 17])),
    ],
)
def test_loose_copies_of_a_story_are_no_category(copy):
    found = cluster(results(30) + [copy(*each) for each in enumerate(PAPERS)], "jaguar")
    assert members(found) == blocks(30, 30, 30)


@pytest.mark.parametrize(
    "stop_words",
    [
        "и в на что это для как не",
        "jest się nie oraz przez dla który jako",
        "ve bir bu ile için olarak da çok",
        "og er det til med af som ikke",
        "yang dan di dengan untuk dari ini adalah",
    ],
)
def test_another_language_s_stop_words(stop_words):
    chance = random.Random(0)

    def sentence():
        words = chance.sample(stop_words.split(), 6)
        return " ".join(f"{word} {''.join(chance.choices('bcdfgk', k=8))}" for word in words)

    assert_only_the_subjects(results() + [sentence() for _ in range(9)])


@pytest.mark.parametrize(
    "furniture",
    [
        "@acme",
        "https://acme.example/gazette?id=4",
        "www.acme.de",
        "news@acme.example",
        "Acme.com",
        '<p class="acme gazette">',
        "&acme;",
    ],
)
def test_an_address_a_handle_or_markup(furniture):
    assert_only_the_subjects(
        [
            Document(title, f"{furniture} {text}" if at % 2 else text)
            for at, (title, text) in enumerate(results())
        ]
    )


def test_a_web_word_is_a_subject_like_any_other():
    troubles = "slow blank frozen broken crashing stuck garbled unreachable"
    things = ["Login", "Search", "PDF", "Website"]
    tickets = [f"{thing} {word}{thing[0]}" for thing in things for word in troubles.split()]
    found = cluster(tickets)
    assert members(found) == blocks(8, 8, 8, 8)
    assert sorted(category.labels[0] for category in found) == sorted(things)
