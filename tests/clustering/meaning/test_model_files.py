"""A model's folder is data. These checks need no extra, and load nothing."""

import json

import pytest

from clustering.meaning.model_files import ModelError, checked_files, fingerprint, locate

LIBRARY = "sentence_transformers.models"


@pytest.fixture
def folder(tmp_path):
    files = {
        "modules.json": [
            {"type": f"{LIBRARY}.Transformer", "path": ""},
            {"type": "sentence_transformers.base.modules.dense.Dense", "path": "1_Dense"},
            {"type": f"{LIBRARY}.Normalize", "path": "2_Normalize"},
        ],
        "config.json": {"model_type": "bert", "attn_implementation": "sdpa", "auto_map": None},
        "tokenizer.json": {"vocab": {"auto_map": 1}},
        "model.safetensors": "weights",
        "1_Dense/model.safetensors": "more weights",
        "README.md": "About",
    }
    (tmp_path / "model/1_Dense").mkdir(parents=True)
    for name, content in files.items():
        (tmp_path / "model" / name).write_text(json.dumps(content))
    return tmp_path / "model"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("modules.json", [{"type": "own.Transformer", "path": ""}], "own.Transformer"),
        ("modules.json", [{"type": f"{LIBRARY}.Router", "path": ""}], "Router"),
        ("modules.json", [{"type": f"{LIBRARY}.Pooling", "path": "../other"}], "outside"),
        ("config.json", {"auto_map": {"AutoModel": "own.Model"}}, "auto_map"),
        ("config.json", {"text": {"_attn_implementation": "some/kernel"}}, "attn_implementation"),
        ("config.json", {"quantization_config": {"quant_method": "any"}}, "quantization_config"),
        ("config.json", {"transformers_weights": "adapter_model.bin"}, "transformers_weights"),
        ("tokenizer_config.json", {"auto_map": ["own.Tokenizer", None]}, "auto_map"),
        ("sentence_bert_config.json", {"model_args": {"weights_only": False}}, "model_args"),
        ("sentence_bert_config.json", {"tokenizer_name_or_path": "/other"}, "name_or_path"),
        ("adapter_config.json", {"base_model_name_or_path": "/other"}, "name_or_path"),
    ],
)
def test_what_could_run_code_is_refused(folder, name, content, reason):
    (folder / name).write_text(json.dumps(content))
    with pytest.raises(ValueError, match=reason):
        checked_files(folder)


@pytest.mark.parametrize("part", ["", "1_Dense"])
def test_pickled_weights_are_refused(folder, part):
    (folder / part / "model.safetensors").rename(folder / part / "pytorch_model.bin")
    with pytest.raises(ValueError, match=r"no model\.safetensors"):
        checked_files(folder)


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("model.safetensors", True),
        ("1_Dense/model.safetensors", True),
        ("config.json", True),
        ("tokenizer.json", True),
        ("README.md", False),
    ],
)
def test_the_fingerprint_follows_what_shapes_the_vectors(folder, name, matters):
    before = fingerprint(checked_files(folder))
    (folder / name).write_text("{}")
    moved = folder.rename(folder.with_name("moved"))
    assert (fingerprint(checked_files(moved)) != before) == matters


@pytest.mark.parametrize("name", ["", "./none", "/no/such/folder", "a b", "a\0", "~nobody-/x"])
def test_what_is_no_name_is_not_looked_up(name):
    with pytest.raises(ModelError, match="neither a folder nor a Hugging Face name"):
        locate(name)
