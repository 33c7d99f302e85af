"""A collection's vectors, from the job that makes them to the search that reads them."""

import numpy as np
import pytest

from clustering.embeddings import embed
from searchui.derived import embedding, vectors
from searchui.derived.words import lead_of
from searchui.errors import UserError
from searchui.jobs import queue
from searchui.loading import collections
from searchui.models.embeddings import Embedding
from searchui.sources import embeddings, retrieval
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource

ROWS = [{"id": str(number), "text": f"Report {number} on the harvest"} for number in range(20)]


class Stop(BaseException):
    pass


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(embedding, "BATCH", 4)
    monkeypatch.setattr(embedding, "DELETE_BATCH", 4)


@pytest.fixture
def harvest(load, minilm):
    return load(ROWS, model=minilm)


def work(collection):
    """Play the worker, and return how many documents it set out to embed."""
    totals = [0]

    def progress(stage, done, total):
        totals.append(total if stage == "Embedding the documents" else 0)

    for _ in range(10):
        if not queue.run_next(progress):
            collection.refresh_from_db()
            return max(totals)
    raise AssertionError("The jobs keep queueing each other.")


def embed_all(collection):
    queue.enqueue(collection, "update", terms=False)
    return work(collection)


def stop_at(step, wanted="Embedding the documents"):
    def progress(stage, done, total):
        if stage == wanted and done >= step:
            raise Stop

    return progress


def keys_of(collection):
    return list(collection.documents.order_by("-key").values_list("key", flat=True))


def assert_embedded_by(collection, model):
    leads = [lead_of(each.title, each.text) for each in collection.documents.order_by("-key")]
    stored, fresh = vectors.of_documents(collection, keys_of(collection)), embed(leads, model)
    assert (stored * fresh.values).sum(axis=1).min() > 0.999


def change_weights(folder):
    from safetensors.numpy import load_file, save_file

    weights = load_file(folder / "model.safetensors")
    weights["encoder.layer.5.output.LayerNorm.weight"][::2] *= -1
    (folder / "model.safetensors").unlink()
    save_file(weights, folder / "model.safetensors")


def test_without_a_model_nothing_is_read(load, django_assert_num_queries):
    collection = load(ROWS)
    embed_all(collection)
    document = collection.documents.first()
    with django_assert_num_queries(0):
        assert vectors.of_documents(collection, [1, 2]) is None
        assert embeddings.similar(collection, document, 5) is None


def test_vectors_come_in_the_order_asked_and_outdate_cached_categories(harvest, minilm):
    revision = harvest.revision
    assert vectors.of_documents(harvest, keys_of(harvest)) is None
    assert embed_all(harvest) == 20
    assert_embedded_by(harvest, minilm)
    assert harvest.revision > revision
    assert {len(row.vector) for row in Embedding.objects.all()} == {384}


def test_only_new_and_changed_documents_are_embedded(harvest, load, minilm):
    embed_all(harvest)
    harvest = load([*ROWS[1:], {"id": "0", "text": "A violin"}, {"id": "new", "text": "A comet"}])
    meanwhile = vectors.of_documents(harvest, keys_of(harvest))
    assert np.flatnonzero(~meanwhile.any(axis=1)).tolist() == [0, 20]
    assert embed_all(harvest) == 2
    assert_embedded_by(harvest, minilm)
    assert embed_all(harvest) == 0


def test_work_that_was_stopped_resumes(harvest, minilm):
    with pytest.raises(Stop):
        embedding.update(harvest, stop_at(8))
    assert vectors.of_documents(harvest, keys_of(harvest)) is None
    assert embed_all(harvest) == 12
    assert_embedded_by(harvest, minilm)


def test_documents_may_change_and_go_during_the_work(harvest, load, minilm):
    def progress(stage, done, total):
        if done == 8:
            load([{"id": "0", "text": "A violin"}, {"id": "19", "text": "A comet"}])
            collections.delete_documents(harvest, harvest.documents.filter(key__range=(8, 16)))

    embedding.update(type(harvest).objects.get(), progress)
    embed_all(harvest)
    assert_embedded_by(harvest, minilm)
    assert Embedding.objects.count() == 11


@pytest.mark.parametrize("stage", ["Deleting the old vectors", "Embedding the documents"])
def test_other_weights_in_the_same_folder_replace_every_vector(load, model_folder, stage):
    collection = load(ROWS, model=str(model_folder))
    embed_all(collection)
    change_weights(model_folder)
    collection = load([{"id": "new", "text": "A comet"}])
    with pytest.raises(Stop):
        embedding.update(collection, stop_at(4, stage))
    assert vectors.of_documents(collection, [20]) is None
    embed_all(collection)
    assert_embedded_by(collection, str(model_folder))


def test_a_job_stops_writing_once_another_model_is_chosen(harvest):
    def progress(stage, done, total):
        if done == 8:
            collections.update(type(harvest).objects.get(), model="other/model")

    embedding.update(harvest, progress)
    assert Embedding.objects.count() == 8


def test_the_same_weights_under_another_name_keep_their_vectors(harvest, minilm, model_folder):
    embed_all(harvest)
    collections.update(harvest, model=str(model_folder))
    assert vectors.of_documents(harvest, keys_of(harvest)) is None
    assert work(harvest) == 0
    assert_embedded_by(harvest, minilm)


def test_a_model_that_fails_costs_nothing(harvest, minilm, model_folder):
    embed_all(harvest)
    (model_folder / "model.safetensors").write_text("damaged")
    collections.update(harvest, model=str(model_folder))
    work(harvest)
    assert "cannot be used" in harvest.jobs.get(state="failed").error
    assert vectors.of_documents(harvest, keys_of(harvest)) is None
    assert StoredSource(harvest).search(Question("harvest")).total == 20
    with pytest.raises(UserError, match="works without the model"):
        queue.run_now(harvest, "embed")

    collections.update(harvest, model=minilm)
    assert work(harvest) == 0
    assert_embedded_by(harvest, minilm)


def test_vectors_go_with_their_model_or_collection(harvest, load, minilm):
    other = load(ROWS[:3], "other", model=minilm)
    embed_all(harvest)
    embed_all(other)
    collections.update(harvest, model="")
    work(harvest)
    assert Embedding.objects.count() == 3
    collections.delete(other)
    assert Embedding.objects.count() == 0


def test_similar_documents_are_ranked_by_meaning(load, minilm):
    texts = [
        "The bank approved a mortgage loan",
        "Reeds on the river bank",
        "Fishing from the bank of a stream",
        "The bank lends money to people who buy houses, at a fixed rate of interest",
    ]
    collection = load([{"text": text} for text in texts], model=minilm)
    first = collection.documents.get(key=1)
    assert embeddings.similar(collection, first, 1) is None
    embed_all(collection)
    assert retrieval.similar(collection, first, 1) != [4]
    assert embeddings.similar(collection, first, 1) == [4]
