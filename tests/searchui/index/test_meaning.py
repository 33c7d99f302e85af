"""Meaning joins the ranking, and changes nothing that the query says exactly."""

import numpy as np
import pytest

from searchui.derived import embedding, nearest
from searchui.index.meaning import smooth
from searchui.loading import storing
from searchui.sources import embeddings
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource

TEXTS = {
    "car": "My car broke down on the road.",
    "truck": "A truck with a broken engine was towed to the garage.",
    "heart": "Myocardial infarction follows when a coronary artery is blocked.",
    "chess": "An attack on the king is at the heart of the gambit.",
    "clinic": "After a heart attack, the patient is given aspirin and sees a cardiologist in time.",
    "bread": "Knead the dough and bake it for an hour.",
    "shoes": "Shoe repair while you wait.",
}


@pytest.fixture
def docs(load, model):
    rows = [{"id": id_, "text": text, "kind": id_[0]} for id_, text in TEXTS.items()]
    collection = load(rows, model=model.name)
    embedding.update(collection)
    return collection


def ask(collection, text, **options):
    found = StoredSource(collection).search(Question(text, **options))
    assert found.scores == sorted(found.scores, reverse=True)
    return found.total, [f"{'~' * each.near}{each.id}" for each in found.read(found.keys)]


def test_meaning_orders_the_matches_and_near_documents_follow(docs):
    assert ask(docs, "heart attack") == (2, ["clinic", "chess", "~heart"])
    assert ask(docs, "heart attack", limit=1) == (2, ["clinic"])
    total, ids = ask(docs, "vehicle breakdown")
    assert (total, set(ids)) == (0, {"~truck", "~car"})


def test_what_a_query_says_exactly_holds_for_near_documents(docs):
    assert ask(docs, "vehicle breakdown -garage")[1] == ["~car"]
    assert ask(docs, "vehicle breakdown kind:t")[1] == ["~truck"]
    assert ask(docs, "vehicle breakdown", filters={"kind": ["c"]})[1] == ["~car"]
    assert ask(docs, "vehicle breakdown", within=("broken engine",))[1] == ["~truck"]
    for text in ('"vehicle breakdown"', "vehicle AND breakdown", "text:vehicle"):
        assert ask(docs, text) == (0, [])
    assert ask(docs, "vehicle breakdown", sort="newest") == (0, [])


def test_nonsense_finds_nothing(docs):
    for text in ("xqzvbn", "carr truk enjine", "orbit of jupiter"):
        assert ask(docs, text) == (0, [])


def test_the_page_and_the_api_mark_near_documents(client, docs):
    page = client.get("/c/docs/", {"q": "vehicle breakdown"}).text
    assert page.count("<span>near in meaning</span>") == 2
    assert "Nothing matches" not in page
    found = client.get("/api/collections/docs/search", {"q": "heart attack"}).json()
    assert [result["near"] for result in found["results"]] == [False, False, True]
    assert (found["total"], found["partial"]) == (2, True)


def test_similar_documents_need_share_no_word_and_are_never_deleted_ones(docs):
    car, truck = (docs.documents.get(record_id=id_) for id_ in ("car", "truck"))
    assert embeddings.similar(docs, car, 1) == [truck.key]
    storing.delete_documents(docs, [truck.key])
    assert truck.key not in embeddings.similar(docs, car, 3)
    assert "~truck" not in ask(docs, "vehicle breakdown")[1]


def test_new_documents_join_the_nearest(docs, load):
    assert ask(docs, "pastry recipe")[1] == ["~bread"]
    load([{"id": "cake", "text": "How to make a cake with flour, butter and eggs."}])
    docs.refresh_from_db()
    embedding.update(docs)
    assert "~cake" in ask(docs, "pastry recipe")[1]


def test_the_nearest_are_those_of_a_plain_product(docs):
    vectors, keys = nearest.StoredVectors(docs), np.arange(1, len(TEXTS) + 1)
    query = vectors.of_query("illness")
    expected = keys[np.argsort(-vectors.of_documents(keys.tolist()) @ query)].tolist()
    assert (vectors.nearest(query, 3), vectors.nearest(query, 99)) == (expected[:3], expected)


def test_a_document_like_the_best_ones_is_lifted_and_none_falls():
    vectors = np.random.default_rng(0).normal(size=(60, 64))
    vectors[:12, 0] = vectors[-1, 0] = 30
    scores = np.linspace(10, 1, 60)
    lifted = smooth(scores, vectors)
    assert lifted[-1] > 4
    assert (lifted >= scores).all()
