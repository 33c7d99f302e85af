import pytest

from searchui.models.topics import TopicSet
from searchui.topics import stage

_found = {}


@pytest.fixture
def sorted_mercury(mercury):
    """The collection with its topics, which are found once for all tests."""
    if _found:
        TopicSet.objects.create(collection=mercury, **_found)
        mercury.revise()
    else:
        stage.update(mercury)
        fields = ("version", "found_size", "last_id", "nodes", "places")
        _found.update(mercury.topic_sets.values(*fields).get())
    return mercury
