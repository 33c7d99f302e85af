"""Which documents a reader means, all of them, and the groups that they fall into."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from searchui.accounts.shares import reserve
from searchui.errors import UserError
from searchui.models import Collection
from searchui.search.choosing import Choice, Selection
from searchui.search.digging import dig
from searchui.search.folders import Folder
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource
from searchui.topics.reading import require_topics, topics_of
from searchui.topics.tree import Topic

# Listing more matches than this waits its turn among the costly requests.
CHEAP_MATCHES = 200_000

GroupKind = Literal["topics", "categories"]


@dataclass(frozen=True)
class SearchState:
    """A question with the choice among its results, after any that were dug into."""

    collection: Collection
    steps: Sequence[tuple[Question, Choice]] = ((Question(), Choice()),)

    @property
    def question(self) -> Question:
        return self.steps[-1][0]

    @property
    def has_choice(self) -> bool:
        """Whether the documents are picked by their categories, here or at an earlier step."""
        choice = self.steps[-1][1]
        return bool(len(self.steps) > 1 or choice.categories or choice.left_out or choice.terms)

    @property
    def needs_index(self) -> bool:
        asked = self.question
        return bool(self.has_choice or asked.text or asked.within or any(asked.filters.values()))

    @cached_property
    def selection(self) -> Selection:
        selection = dig(StoredSource(self.collection), self.steps)[-1]
        selection.require_categories()
        return selection

    def keys(self) -> np.ndarray | None:
        """Return the chosen results, or else every match, in load order. None is all documents."""
        if self.has_choice:
            return _rising(self.selection.answer.keys_at(self.selection.members))
        if self.needs_index:
            found = StoredSource(self.collection).search(replace(self.question, limit=1))
            if found.total > CHEAP_MATCHES:
                reserve()
            return _rising(found.every(found.total) if found.total else [])
        if self.question.topic is None:
            return None
        topics = require_topics(self.collection)
        return topics.keys[topics.rows_in(topics.require(self.question.topic))]

    def among(self, ticked: Iterable[int]) -> np.ndarray:
        """Return those of its keys that are ticked."""
        keys, wanted = self.keys(), _rising(list(set(ticked)))
        return wanted if keys is None else np.intersect1d(keys, wanted)


@dataclass(eq=False)
class Group:
    """A topic, whose id is a number, or a category, whose id is its path."""

    id: int | str
    labels: Sequence[str]
    rows: np.ndarray  # in the scope's keys
    children: list["Group"] = field(default_factory=list)
    above: tuple["Group", ...] = ()
    is_remainder: bool = False  # "New" or "Other", whose documents have no subject in common

    @property
    def name(self) -> str:
        return self.labels[0]

    def branch(self) -> Iterator["Group"]:
        yield self
        for child in self.children:
            yield from child.branch()


@dataclass(frozen=True)
class Scope:
    """Documents by their rising keys, and the groups that have any of them, the largest first."""

    collection: Collection
    kind: GroupKind
    keys: np.ndarray
    top: list[Group]

    def __iter__(self) -> Iterator[Group]:
        for group in self.top:
            yield from group.branch()

    def members(self, groups: Sequence[Group]) -> sparse.csr_array:
        """Return a (groups, documents) matrix of ones."""
        rows = np.concatenate([np.empty(0, np.intp), *(group.rows for group in groups)])
        bounds = np.cumsum([0, *(len(group.rows) for group in groups)])
        ones = np.ones(len(rows), np.int32)
        return sparse.csr_array((ones, rows, bounds), shape=(len(groups), len(self.keys)))

    def require(self, id_: str) -> Group:
        for group in self:
            if str(group.id) == id_:
                return group
        raise UserError(f"“{id_[:100]}” is not among these {self.kind}.")


def scope_of(search: SearchState, kind: GroupKind) -> Scope:
    return _by_topic(search) if kind == "topics" else _by_category(search)


def _by_topic(search: SearchState) -> Scope:
    """Inside a topic, the groups are its subtopics."""
    keys, topics = search.keys(), topics_of(search.collection)
    if topics is None:
        return Scope(search.collection, "topics", _rising([]), [])
    keys, homes = (topics.keys, topics.homes) if keys is None else (keys, topics.homes_of(keys))
    order = np.argsort(homes, kind="stable")
    ids, starts = np.unique(homes[order], return_index=True)
    own = dict(zip(ids.tolist(), np.split(order, starts[1:]), strict=False))

    def group(topic: Topic, above: tuple[Group, ...]) -> Group:
        rows = np.concatenate([own.get(below.id, order[:0]) for below in topic.branch()])
        made = Group(topic.id, topic.labels, rows, above=above, is_remainder=topic.is_new)
        made.children = _ranked(group(child, (*above, made)) for child in topic.children)
        return made

    top = topics.top
    if search.question.topic is not None:
        inside = topics.require(search.question.topic)
        top = inside.children or [inside]
    return Scope(search.collection, "topics", keys, _ranked(group(topic, ()) for topic in top))


def _by_category(search: SearchState) -> Scope:
    """Only the listed results have categories. Inside one, the groups are its subcategories."""
    selection = search.selection
    listed, members = np.array(selection.answer.keys, np.int64), set(selection.members)
    keys = _rising(listed[selection.members])

    def group(folder: Folder, above: tuple[Group, ...]) -> Group:
        rows = np.searchsorted(keys, listed[[at for at in folder.positions if at in members]])
        labels = folder.phrases or (folder.label,)
        made = Group(folder.path, labels, rows, above=above, is_remainder=not folder.phrases)
        made.children = _ranked(group(child, (*above, made)) for child in folder.children)
        return made

    top: Sequence[Folder] = selection.folders.chosen or selection.folders.top
    if len(top) == 1:
        top = top[0].children or top
    return Scope(search.collection, "categories", keys, _ranked(group(each, ()) for each in top))


def _ranked(groups: Iterable[Group]) -> list[Group]:
    present = (group for group in groups if len(group.rows))
    return sorted(present, key=lambda group: (group.is_remainder, -len(group.rows)))


def _rising(keys: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.sort(np.asarray(keys, np.int64))
