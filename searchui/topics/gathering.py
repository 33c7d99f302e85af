"""Find the documents that are like those of the topics which staff have made.

A topic's examples, or its description, are rounded out by their nearest documents, as in
Rocchio's relevance feedback (1971). The numbers are the best of a grid on labelled collections.
"""

from typing import NamedTuple

import numpy as np

from clustering.embeddings import unit
from clustering.text import Document, analyze
from clustering.topics import MAX_SAMPLE, name_topics
from searchui.jobs.progress import Progress
from searchui.models import Collection
from searchui.models.topics import TopicEdit
from searchui.topics.grouping import MEMBER, Grouping, from_bytes, locate, members, to_bytes
from searchui.topics.replay import Edited
from searchui.topics.sampling import Drawn, draw, representatives

GATHERING = "Gathering like documents"
MOST_EXAMPLES = 500
FEEDBACK, FEEDBACK_WEIGHT = 30, 0.5
LEAST_WEIGHT = 5  # of the examples together, so that feedback cannot drown a few
# To join, a document's cosine with the centre must reach this share of the nearest ones' median,
# or what all but STRAYS of many examples reach.
OF_THE_NEAREST, STRAYS = 0.6, 0.05
# It must also reach this share of its cosine with the topic that it would leave, unless most of
# its VOTERS nearest are examples: a broad topic's centre is far from all of its documents.
OF_ITS_OWN, VOTERS = 0.7, 10


class Likeness(NamedTuple):
    centre: np.ndarray
    floor: float
    topic: int

    def members(self, keys: np.ndarray, points: np.ndarray) -> np.ndarray:
        return members(keys, self.topic, points @ self.centre)

    def admitted(self, keys: np.ndarray, points: np.ndarray, fits: np.ndarray) -> np.ndarray:
        """Return the members among documents whose `fits` are to their present topics."""
        judged = self.members(keys, points)
        return judged[(judged["fit"] > self.floor) & (judged["fit"] >= OF_ITS_OWN * fits)]


def gather_likes(
    collection: Collection,
    grouping: Grouping,
    edits: list[TopicEdit],
    latest: np.ndarray,
    progress: Progress,
) -> None:
    """Add members to the made topics, unsaved: to a new one from all documents, else the latest."""
    making = [e for e in edits if e.action == TopicEdit.Action.MAKE and (e.pending or len(latest))]
    if not making:
        return
    progress(GATHERING, 0, 0)
    keys = grouping.places["key"]
    first = np.concatenate([_few(grouping.places_of(_held(edit))["key"]) for edit in making])
    first = np.union1d(first, _few(latest))[: MAX_SAMPLE // 2]
    room = MAX_SAMPLE if len(keys) <= MAX_SAMPLE else MAX_SAMPLE - len(first)
    drawn = draw(
        collection, np.union1d(first, keys[representatives(grouping.places["topic"], room)])
    )

    before = Edited.over(grouping)
    for edit in edits:
        if edit in making:
            # What staff placed in an earlier step stays where it is.
            chosen = np.fromiter(before.chosen, np.int64)
            free = np.setdiff1d(keys if edit.pending else latest, chosen)
            joined = _likes(drawn, edit, grouping.places_of(free), progress)
            together = np.concatenate([joined, from_bytes(edit.members, MEMBER)])
            edit.members = to_bytes(together[np.unique(together["key"], return_index=True)[1]])
            if edit.pending:
                edit.nodes, edit.pending = [(edit.topic, None, _phrases(drawn, _held(edit)))], False
        before.take(edit)


def _likes(drawn: Drawn, edit: TopicEdit, places: np.ndarray, progress: Progress) -> np.ndarray:
    sample, is_example = drawn.sample, np.isin(drawn.keys, _held(edit))
    likeness = _likeness(drawn, sample.points[is_example], edit)
    rows, is_drawn = locate(drawn.keys, places["key"])
    fits = places["fit"][is_drawn]
    if np.count_nonzero(is_example) >= FEEDBACK:
        fits = fits * (is_example[sample.neighbours.index[rows, :VOTERS]].mean(axis=1) <= 0.5)
    joined = [likeness.admitted(drawn.keys[rows], sample.points[rows], fits)]
    if edit.pending:
        joined.append(likeness.members(drawn.keys[is_example], sample.points[is_example]))
    for batch in drawn.batches(places["key"][~is_drawn], progress, GATHERING):
        points = sample.project(batch.analysis, batch.vectors)
        fits = places["fit"][locate(places["key"], batch.keys)[0]]
        joined.append(likeness.admitted(batch.keys, points, fits))
    return np.concatenate(joined)


def _likeness(drawn: Drawn, examples: np.ndarray, edit: TopicEdit) -> Likeness:
    sample = drawn.sample
    if edit.description and len(examples) < FEEDBACK:
        described = analyze([Document("", edit.description)], sample.analysis.language)
        examples = np.concatenate([examples, sample.project(described, drawn.embed(described))])
    asked = _direction(examples.sum(axis=0))
    cosines = sample.points @ asked
    rows = np.argsort(-cosines, kind="stable")[:FEEDBACK]
    # A rare subject has fewer documents than that. The best two may be the examples themselves.
    nearest = sample.points[rows[cosines[rows] > max(cosines[rows[:3]].min() / 2, 0)]]
    if not len(nearest):
        return Likeness(asked, 1, edit.topic)
    weight = max(len(examples), LEAST_WEIGHT)
    centre = _direction(weight * asked + FEEDBACK_WEIGHT * nearest.sum(axis=0))
    floor = OF_THE_NEAREST * np.median(nearest @ centre)
    if len(examples) >= FEEDBACK:
        floor = min(floor, np.quantile(examples @ centre, STRAYS))
    return Likeness(centre, max(float(floor), 0), edit.topic)


def _direction(vector: np.ndarray) -> np.ndarray:
    return unit(vector[None])[0]


def _held(edit: TopicEdit) -> np.ndarray:
    return from_bytes(edit.members, MEMBER)["key"]


def _few(keys: np.ndarray) -> np.ndarray:
    return keys[:: len(keys) // MOST_EXAMPLES + 1]


def _phrases(drawn: Drawn, keys: np.ndarray) -> list[str]:
    group = np.flatnonzero(np.isin(drawn.keys, keys))
    return list(name_topics(drawn.sample, [group])[0]) if len(group) else []
