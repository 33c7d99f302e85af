import pytest

from searchui.loading import collections, storing


@pytest.fixture
def docs(db):
    return collections.create("docs", access="public")


@pytest.fixture
def admin(client, staff):
    """A browser in which a member of staff is signed in."""
    client.force_login(staff)
    return client


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(storing, "BATCH", 25)
