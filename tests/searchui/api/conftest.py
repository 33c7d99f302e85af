import pytest

from tests.corpus import records
from tests.searchui.api.calls import client_of


@pytest.fixture
def as_staff(staff):
    return client_of(staff)


@pytest.fixture
def as_reader(reader):
    return client_of(reader)


@pytest.fixture
def results():
    return [{"title": row["title"], "text": row["text"]} for row in records(each=20)]
