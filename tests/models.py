"""Fixtures for the models of the embeddings extra."""

import os
import shutil
from importlib.util import find_spec

import pytest

from clustering.meaning import model_files

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="session")
def minilm():
    """The real model's name."""
    if not find_spec("sentence_transformers") and os.environ.get("CI") != "true":
        pytest.skip("the embeddings extra is not installed")
    return MINILM


@pytest.fixture
def model_folder(minilm, tmp_path):
    """A copy of the real model that a test may change."""
    return shutil.copytree(model_files.locate(minilm), tmp_path / "model")
