"""What a collection teaches, and what that does to its categories."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustering import Document, Options, Vocabulary, cluster, learn_vocabulary
from clustering.embeddings import unit
from clustering.prepare.content import select_content
from clustering.text import analyze, get_language
from clustering.vocabulary.concepts import concept_weight
from clustering.vocabulary.distilling import distil
from clustering.vocabulary.phrasebook import collect_phrases
from clustering.vocabulary.smoothing import fit_smoothing
from clustering.vocabulary.word_vectors import WordVectors
from tests.clustering.lists import blocks, labels, members, phrases, results
from tests.tickets import tickets

ENGLISH = get_language("en")
TICKETS = analyze([Document("", row["text"]) for row in tickets()], ENGLISH)


def analysed(*texts):
    return analyze([Document("", text) for text in texts], ENGLISH)


@pytest.fixture(scope="module")
def learnt(model):
    """The arguments of `cluster` for the tickets, as a collection with a model has them."""
    embeddings = model.encode(TICKETS.documents)
    vocabulary = learn_vocabulary(TICKETS, embeddings, model.encode_phrases)
    return {"vocabulary": Vocabulary.load(vocabulary.dump()), "embeddings": embeddings}


def test_templates_and_signatures_are_muted_and_subjects_are_not(learnt):
    for vocabulary in (learn_vocabulary(TICKETS), learnt["vocabulary"]):
        assert {"observed", "behaviour", "zorbmail"} <= set(vocabulary.muted)
        assert not {"payment", "password", "parcel", "invoice"} & set(vocabulary.muted)


def test_a_word_of_every_subject_is_a_stop_label_until_staff_keep_it():
    documents = [
        Document(title, text.replace("with", "with results," if at % 2 else "with"))
        for at, (title, text) in enumerate(results(100))
    ]
    vocabulary = learn_vocabulary(analyze(documents, ENGLISH))
    assert "results" in vocabulary.muted
    assert "results" not in phrases(cluster(documents[:100], vocabulary=vocabulary))
    assert "results" not in vocabulary.keeping(["Result"], ENGLISH).muted


def test_tickets_are_named_by_their_trouble(learnt):
    found = cluster(TICKETS, **learnt)
    assert all(len({at // 40 for at in category.documents}) == 1 for category in found)
    assert "payment declined" in labels(found)
    assert not any("zorbmail" in phrase.lower() for phrase in phrases(found))
    for category in found:
        word = ["payment", "password", "parcel", "invoice"][category.documents[0] // 40]
        assert word in category.labels[0].lower()


@pytest.mark.parametrize(
    "options",
    [
        Options(banned_labels=["Payments declined"]),
        Options(stop_words=["declined"]),
        Options(reject_label=lambda label: "declined" in label),
    ],
)
def test_the_options_hold_for_labels_by_meaning(learnt, options):
    assert "payment declined" not in phrases(cluster(TICKETS, options=options, **learnt))


def test_no_label_has_a_word_that_the_list_lacks(learnt):
    """So a vocabulary that is out of date cannot show a deleted document's words."""
    documents = [Document("", text.replace("declined", "refused")) for _, text in TICKETS.documents]
    assert not any("declined" in phrase for phrase in phrases(cluster(documents, **learnt)))


@pytest.mark.parametrize(
    ("sentence", "clause"),
    [
        ("my card isn't working", "card not working"),
        ("my transfer has been rejected", "transfer rejected"),
        ("I want to verify my identity", "verify identity"),
        ("my top-up", "top up"),
    ],
)
def test_clauses_are_written_as_headings(sentence, clause):
    content = select_content(analysed(*(f"{sentence}, a{n}, b{n}, c{n}" for n in range(5))), "")
    assert clause in collect_phrases(content, np.eye(5), np.zeros_like).texts


def test_only_those_who_tell_of_themselves_get_clauses():
    content = select_content(analysed(*(f"the rats were fed, a{n}, b{n}" for n in range(5))), "")
    assert "rats fed" not in collect_phrases(content, np.eye(5), np.zeros_like).texts


def test_concepts_tie_words_that_never_meet():
    concepts = learn_vocabulary(analyze(results(100), ENGLISH)).concepts
    placed = concepts.place(analysed("paws, fur", "jungle, cubs", "sedan, brakes", "a xylophone"))
    assert placed[0] @ placed[1] > placed[0] @ placed[2] + 0.3
    assert not placed[3].any()


def test_concepts_count_most_in_short_descriptions_of_a_large_collection():
    def weight(stems, words, word="time "):
        concepts = WordVectors(np.arange(stems), np.zeros((stems, 2)))
        return concept_weight(concepts, analysed(word * words))

    assert weight(9000, 15) > weight(9000, 20) > weight(9000, 500)
    assert weight(9000, 3) > weight(9000, 3, "matlab ") == 0
    assert weight(9000, 15) > weight(100, 15)


def test_smoothing_brings_a_subject_together():
    chance = np.random.default_rng(0)
    subjects = np.repeat(np.eye(64)[:4], 150, axis=0)
    noisy = unit(subjects + chance.normal(0, 0.2, subjects.shape))
    smooth = unit(noisy @ fit_smoothing(noisy))
    assert (smooth[:150] @ smooth[:150].T).mean() > 2 * (noisy[:150] @ noisy[:150].T).mean()


def test_a_table_imitates_the_model_on_texts_that_it_has_not_seen(learnt):
    sample = analyze(TICKETS.documents[::2], ENGLISH)
    table = WordVectors.load(distil(sample, learnt["embeddings"][::2]).dump())
    nearest = (table.place(TICKETS)[1::2] @ learnt["embeddings"][1::2].T).argmax(axis=1)
    assert (nearest // 20 == np.arange(80) // 20).all()


def test_meanings_stay_whole_in_a_collection():
    documents = results()
    vocabulary = learn_vocabulary(analyze(documents, ENGLISH))
    assert members(cluster(documents, "jaguar", vocabulary=vocabulary)) == blocks(12, 12, 12)


PIECES = "my/cat/the/is/not/up/./7/é/"


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(PIECES.split("/")), max_size=9)), st.booleans())
def test_any_collection_has_a_vocabulary(model, written, smoothing):
    analysis = analysed(*map(" ".join, written))
    embeddings = model.encode(analysis.documents)
    vocabulary = Vocabulary.load(
        learn_vocabulary(analysis, embeddings, model.encode_phrases, smoothing).dump()
    )
    for given_embeddings in (embeddings, None):
        assert all(phrases(cluster(analysis, vocabulary=vocabulary, embeddings=given_embeddings)))
