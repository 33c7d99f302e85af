import pytest

from tests.searchui.search.pages import ask


@pytest.fixture
def meanings(mercury):
    """The label of each meaning's category."""
    answer = ask(mercury)
    firsts = answer.found.read([answer.keys[each.documents[0]] for each in answer.categories])
    return {
        result.fields["subject"]: category.labels[0]
        for result, category in zip(firsts, answer.categories, strict=True)
    }
