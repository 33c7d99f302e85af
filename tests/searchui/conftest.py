import pytest

from searchui.loading import collections, storing


@pytest.fixture
def docs(db):
    return collections.create("docs", access="public")


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(storing, "BATCH", 25)
