import pytest

import hierarchy
from tests.hierarchy.corpus import documents


@pytest.fixture(scope="session")
def built():
    return hierarchy.build(documents())
