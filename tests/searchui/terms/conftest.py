import pytest

from searchui import terms
from tests.hierarchy.corpus import records


@pytest.fixture
def grove(load):
    collection = load(records(), "grove")
    terms.build_tree(collection)
    return collection
