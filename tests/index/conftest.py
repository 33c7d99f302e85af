"""Every test that takes `engine` or `index` runs on each engine."""

import pytest

from searchui.index.whoosh import WhooshEngine
from tests.index.indexes import Index


def whoosh(request):
    return WhooshEngine(request.getfixturevalue("tmp_path") / "index")


# Each makes an engine that has no index yet, or skips.
ENGINES = [whoosh]


@pytest.fixture(params=ENGINES, ids=lambda make: make.__name__)
def engine(request):
    made = request.param(request)
    yield made
    made.drop()


@pytest.fixture
def index(engine):
    return Index(engine)
