"""The collection's topics as a filter beside a search's results."""

from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from searchui.models import Collection
from searchui.search.choosing import Selection
from searchui.topics.reading import topics_of
from searchui.topics.tree import Topic
from searchui.views.state import State

# Of more matches than this, the counts are estimates from an even sample.
COUNTED = 10_000


class TopicFilter(NamedTuple):
    chosen: Topic | None
    choices: list[tuple[Topic, int]]  # the top topics, or the chosen one's subtopics
    is_exact: bool
    map_address: str


def topic_filter(collection: Collection, state: State, selection: Selection) -> TopicFilter | None:
    """Count the chosen results in each topic, or else all the matches."""
    if (topics := topics_of(collection)) is None:
        return None
    question, found = selection.answer.question, selection.answer.found
    chosen = None if question.topic is None else topics.find(question.topic)
    is_exact = True
    if state.has_choice:
        counts = topics.counts(selection.answer.keys_at(selection.members))
    elif found.total == (chosen.size if chosen else len(topics.keys)):
        counts = {topic.id: topic.size for topic in topics}
    else:
        counts, is_exact = topics.counts(found.every(COUNTED), found.total), found.total <= COUNTED
    offered = chosen.children if chosen else topics.top
    choices = [(topic, counts[topic.id]) for topic in offered if counts.get(topic.id)]
    address = reverse("topics", args=[collection.name]) + (f"{chosen.id}/" if chosen else "")
    address += f"?{urlencode({'q': state.text})}" if state.text else ""
    return TopicFilter(chosen, sorted(choices, key=lambda pair: -pair[1]), is_exact, address)
