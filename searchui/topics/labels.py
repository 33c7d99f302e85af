"""Keep deleted text out of the topics' labels."""

import re
from collections.abc import Sequence

import numpy as np

from clustering.topics import MAX_SAMPLE, name_topics
from searchui.derived import indexing
from searchui.index.planning import plan
from searchui.index.syntax import quote
from searchui.index.tree import All, Query
from searchui.models import Collection
from searchui.topics.grouping import NEW, Grouping, Node
from searchui.topics.sampling import draw, representatives

# A broad topic's name may join several phrases, and one that another topic has is numbered.
_JOINTS = re.compile(r", | and | & | [2-9]$")


def scrubbed(collection: Collection, nodes: Sequence[Node]) -> list[Node]:
    """Drop each label that no document holds any more. A topic that loses its name loses all."""
    labels = {label for node in nodes for label in node.labels}
    pieces = {label: list(filter(None, _JOINTS.split(label))) for label in labels}
    held = _held(collection, sorted({piece for parts in pieces.values() for piece in parts}))

    def scrub(node: Node) -> Node:
        kept = [label for label in node.labels if held.issuperset(pieces[label])]
        return node._replace(labels=kept if kept[:1] == list(node.labels[:1]) else [])

    return [node if node.id == NEW else scrub(node) for node in nodes]


def names_for(collection: Collection, grouping: Grouping, ids: list[int]) -> dict[int, list[str]]:
    """Return labels for those of the topics that have documents."""
    ids = [id_ for id_ in ids if id_ in grouping.nodes and grouping.holds(id_).any()]
    if not ids:
        return {}
    rows = representatives(grouping.places["topic"], MAX_SAMPLE)
    drawn = draw(collection, grouping.places["key"][rows])
    homes = grouping.places_of(drawn.keys)["topic"]
    groups = [np.flatnonzero(np.isin(homes, grouping.branch(id_))) for id_ in ids]
    named = name_topics(drawn.sample, groups, grouping.names_in_use())
    return dict(zip(ids, map(list, named), strict=True))


def _held(collection: Collection, phrases: list[str]) -> set[str]:
    """Return the phrases whose words some one document has: a label may leave out little words."""
    indexing.sync(collection)  # documents may have gone since its stage ran
    reader, profile = indexing.engine_of(collection).reader(), indexing.profile_of(collection)

    def query(phrase: str) -> Query:
        telling = [word for word in phrase.split() if word.lower() not in profile.stop_words]
        words = [word for word in telling if any(map(str.isalnum, word))] or [phrase]
        return All(tuple(plan(quote(word), profile, reader).strict for word in words))

    counts = reader.counts(list(map(query, phrases)))
    return {phrase for phrase, count in zip(phrases, counts, strict=True) if count}
