"""Tags that bring topics to pages which are about something else."""

from django import template

from searchui.models import Collection
from searchui.topics.reading import topics_of
from searchui.topics.tree import Topic, Topics

register = template.Library()

register.simple_tag(topics_of)


@register.simple_tag
def topic_of(collection: Collection, key: int) -> Topic | None:
    topics = topics_of(collection)
    return topics.of([key])[0] if topics else None


@register.filter
def targets(topics: Topics, apart_from: Topic | None = None) -> list[tuple[int, str]]:
    """List the topics that can take documents, or take in another topic, with indented names."""
    return [
        (topic.id, "\N{EM SPACE}" * (len(topic.path) - 1) + topic.name)
        for topic in topics
        if not topic.is_new and apart_from not in topic.path
    ]
