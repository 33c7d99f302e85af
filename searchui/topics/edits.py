"""What staff can do to topics. Each step is checked, stored, and can be undone by itself."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from clustering.topics import name_topics, split_topic
from searchui.accounts import shares
from searchui.errors import UserError
from searchui.jobs import queue
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.models.topics import TopicEdit, TopicSet
from searchui.topics.grouping import MEMBER, Grouping, from_bytes, locate, members, to_bytes
from searchui.topics.reading import require_topics
from searchui.topics.replay import Edited
from searchui.topics.sampling import draw, representatives
from searchui.topics.storing import changing, current, new_ids, sets
from searchui.topics.tree import Topic, labels_of

MAX_NAME = 100
MAX_DESCRIPTION = 1000
MAX_DOCUMENTS = 5000  # in one step
MAX_EDITS = 2000
# A topic is split while staff wait, so on no more of its documents than this.
SPLIT_SAMPLE = 3000

Action = TopicEdit.Action


class Step(NamedTuple):
    edit: TopicEdit
    summary: str


def rename(collection: Collection, id_: int, name: str) -> TopicEdit:
    return _record(collection, Action.RENAME, _editable(collection, id_).id, name=_name(name))


def merge(collection: Collection, id_: int, into: int) -> TopicEdit:
    topic, target = _editable(collection, id_), _editable(collection, into)
    if topic in target.path:
        raise UserError("A topic cannot be merged into itself, or into one of its subtopics.")
    return _record(collection, Action.MERGE, target.id, others=[topic.id])


def split(collection: Collection, id_: int) -> TopicEdit:
    """Put a topic's subtopics in its place. If it has none, find its parts."""
    topics, topic = require_topics(collection), _editable(collection, id_)
    if topic.children:
        return _record(collection, Action.SPLIT, topic.id, others=[t.id for t in topic.children])
    shares.reserve()
    rows = topics.rows_in(topic)
    keys = topics.keys[rows[representatives(topics.homes[rows], SPLIT_SAMPLE)]]
    drawn = draw(collection, keys) if len(keys) > 1 else None
    groups = split_topic(drawn.sample, np.arange(len(drawn.keys))) if drawn else []
    if not drawn or len(groups) < 2:
        raise UserError(f"The documents of “{topic.name}” are too few or too alike to split.")
    named = name_topics(drawn.sample, groups, [other.name for other in topics])
    leaves, fits = drawn.membership(groups)
    with changing(collection):
        ids = new_ids(collection, len(groups))
        parts = [(part, None, labels) for part, labels in zip(ids, named, strict=True)]
        packed = to_bytes(members(drawn.keys, ids.start + leaves, fits)[leaves >= 0])
        return _record(collection, Action.SPLIT, topic.id, nodes=parts, members=packed)


def lift(collection: Collection, id_: int) -> TopicEdit:
    """Make a subtopic, or a topic that is offered under "New", a top topic."""
    topic = _editable(collection, id_)
    if topic.parent is None:
        raise UserError(f"“{topic.name}” is a top topic already.")
    return _record(collection, Action.LIFT, topic.id)


def hide(collection: Collection, id_: int) -> TopicEdit:
    return _record(collection, Action.HIDE, _editable(collection, id_).id)


def move(collection: Collection, keys: Sequence[int], into: int) -> TopicEdit:
    target = _editable(collection, into)
    if not keys:
        raise UserError("Choose some documents to move.")
    sent = to_bytes(members(_known(collection, keys), target.id))
    return _record(collection, Action.MOVE, target.id, members=sent)


def make(
    collection: Collection, name: str = "", keys: Sequence[int] = (), description: str = ""
) -> TopicEdit:
    """Make a top topic of some documents or a description. A job gathers those like them."""
    description = " ".join(description.split())
    if len(description) > MAX_DESCRIPTION:
        raise UserError(f"A description may have {MAX_DESCRIPTION:,} characters.")
    if not (keys or description):
        raise UserError("Choose some documents for the topic, or describe it.")
    name, known = _name(name.strip() or description[:MAX_NAME]), _known(collection, keys)
    with changing(collection):
        [id_] = new_ids(collection, 1)
        fields: dict[str, Any] = {"name": name, "description": description}
        fields["nodes"] = [(id_, None, [])]
        sent = to_bytes(members(known, id_))
        edit = _record(collection, Action.MAKE, id_, members=sent, pending=True, **fields)
    queue.enqueue(collection, Job.Kind.UPDATE)
    return edit


def undo(collection: Collection, edit_id: int) -> None:
    with changing(collection):
        if not collection.topic_edits.filter(pk=edit_id).delete()[0]:
            raise UserError("There is no such step. It may have been undone already.")


def history(collection: Collection) -> list[Step]:
    """Return the steps, the latest first. They store no labels, which may have to be forgotten."""
    nodes = current(collection).values_list("nodes", flat=True).first() or []
    state, steps = Edited.over(Grouping.empty(nodes)), []
    for edit in collection.topic_edits.all():
        steps.append(Step(edit, _summary(edit, state)))
        state.take(edit)
    return steps[::-1]


def step_of(edit: TopicEdit) -> Step:
    steps = (step for step in history(edit.collection) if step.edit == edit)
    return next(steps, Step(edit, "Undone"))


def _summary(edit: TopicEdit, before: Edited) -> str:
    def called(id_: int) -> str:
        return f"“{labels_of(before, id_)[0]}”" if id_ in before.nodes else "a former topic"

    count = len(from_bytes(edit.members, MEMBER))
    topic, documents = called(edit.topic), f"{count:,} document{'s' * (count != 1)}"
    return {
        Action.RENAME: f"Renamed {topic} to “{edit.name}”",
        Action.MERGE: f"Merged {', '.join(map(called, edit.others))} into {topic}",
        Action.SPLIT: f"Split {topic} into {len(edit.others or edit.nodes)}",
        Action.LIFT: f"Made {topic} a top topic",
        Action.HIDE: f"Hid {topic}",
        Action.MOVE: f"Moved {documents} to {topic}",
        Action.MAKE: f"Made the topic “{edit.name}”",
    }[Action(edit.action)]


def _editable(collection: Collection, id_: int) -> Topic:
    topic = require_topics(collection).require(id_)
    if topic.is_new:
        raise UserError("“New” holds the documents that fit nowhere, and cannot be edited.")
    return topic


def _name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise UserError(f"Give the topic a name of up to {MAX_NAME} characters.")
    return name


def _known(collection: Collection, keys: Sequence[int]) -> np.ndarray:
    if len(keys) > MAX_DOCUMENTS:
        raise UserError(f"One step may name {MAX_DOCUMENTS:,} documents.")
    distinct = np.unique(np.array(keys, np.int64))
    if not (found := locate(require_topics(collection).keys, distinct)[1]).all():
        missing = distinct[~found][0]
        raise UserError(f"Document {missing} is gone, or has yet to be sorted into the topics.")
    return distinct


def _record(collection: Collection, action: str, topic: int, **fields: Any) -> TopicEdit:
    with changing(collection):
        if collection.topic_edits.count() >= MAX_EDITS:
            raise UserError(f"A collection's topics may have {MAX_EDITS:,} steps. Undo some.")
        sets(collection, TopicSet.Role.FORMER).delete()  # this step may mean nothing there
        return collection.topic_edits.create(action=action, topic=topic, **fields)
