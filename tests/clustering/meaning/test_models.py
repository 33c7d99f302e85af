import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clustering
from clustering import Document
from clustering.embeddings import Model, ModelError, embed

# No two of these share a word.
SUBJECTS = [
    [
        *("Bake sourdough bread", "Chocolate cake recipe", "Homemade apple pie"),
        *("Oatmeal cookies from the oven", "Blueberry muffins", "Kneading pastry dough"),
    ],
    [
        *("Telescope spots distant galaxy", "Planets orbit stars", "Supernova explosion"),
        *("Astronomers map nebula", "Comet crosses solar system", "Black holes in cosmos"),
    ],
    [
        *("Striker scores winning goal", "Football league final", "Soccer coach sacked"),
        *("Goalkeeper saves penalty", "World Cup match", "Referee sends off midfielder"),
    ],
]
TEXTS = [text for subject in SUBJECTS for text in subject]


def test_texts_with_no_word_in_common_are_sorted_by_subject(minilm):
    assert clustering.cluster(TEXTS) == []
    categories = clustering.cluster(TEXTS, model=minilm)
    subjects = {frozenset(at // 6 for at in category.documents) for category in categories}
    assert subjects == {frozenset([0]), frozenset([1]), frozenset([2])}
    assert len(categories) <= 4
    assert sum(len(category.documents) for category in categories) >= 16


def test_vectors_are_those_of_the_library_at_full_precision(minilm, model_folder):
    from sentence_transformers import SentenceTransformer

    expected = SentenceTransformer(str(model_folder), device="cpu").encode(TEXTS)
    found = embed([Document("", text) for text in TEXTS], minilm).values
    assert (found * expected).sum(axis=1).min() > 0.999


@settings(max_examples=15)
@given(st.lists(st.text(st.characters(), max_size=40), max_size=20))
def test_any_text_has_a_vector_that_ignores_the_order(minilm, texts):
    documents = [Document("", text) for text in [*texts, "\ud800 lone \0", " "]]
    vectors = embed(documents, minilm).values
    assert np.array_equal(vectors, embed(documents[::-1], minilm).values[::-1])
    assert np.linalg.norm(vectors[-2:], axis=1) == pytest.approx([1, 0])


def test_no_documents_have_no_vectors(minilm):
    assert embed([], minilm).values.shape == (0, 384)


def test_a_model_is_the_same_by_name_short_name_and_folder(minilm, model_folder):
    names = [minilm, minilm.split("/")[1], str(model_folder)]
    assert len({Model(name).fingerprint for name in names}) == 1


def test_a_static_model_with_a_dense_layer_runs(model_folder, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense, StaticEmbedding
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(model_folder / "tokenizer.json"))
    network = SentenceTransformer(modules=[StaticEmbedding(tokenizer, None, 16), Dense(16, 8)])
    network.save(str(tmp_path / "static"), create_model_card=False)
    [vector] = embed([Document("A comet")], str(tmp_path / "static")).values
    expected = network.encode("A comet", normalize_embeddings=True)
    assert vector @ expected > 0.99


def test_a_folders_own_code_is_not_run(model_folder, tmp_path):
    (model_folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nPooling = 1")
    modules = json.loads((model_folder / "modules.json").read_text())
    modules[1]["type"] = "own.Pooling"
    (model_folder / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(ModelError, match="no such code is run"):
        embed([Document("Text")], str(model_folder))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "modules.json"])
def test_a_damaged_file_gives_a_plain_message(model_folder, name):
    (model_folder / name).write_text("[1]")
    with pytest.raises(ModelError, match=r"\AThe model '.*' cannot be used\. .+\Z"):
        embed([Document("Text")], str(model_folder))
