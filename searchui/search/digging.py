"""Dig in: keep the chosen results, add further ones like them, and categorise them afresh."""

from collections.abc import Iterable
from dataclasses import replace

from searchui.search.answers import ask, cached
from searchui.search.choosing import Choice, Selection, choose
from searchui.sources.protocol import Question, ResultSource

MAX_DEPTH = 10


def dig(source: ResultSource, steps: Iterable[tuple[Question, Choice]]) -> list[Selection]:
    """Ask each question inside what the step before it chose, and return the trail.

    The trail ends early at a step whose choice names a category that its list no longer has.
    """
    trail: list[Selection] = []
    for question, choice in steps:
        asked = _inside(trail[-1], question) if trail else question
        trail.append(choose(ask(source, asked), choice))
        if trail[-1].folders.lost:
            break
    return trail


def _inside(outer: Selection, question: Question) -> Question:
    asked, found = outer.answer.question, outer.answer.found
    keys = outer.answer.keys_at(outer.members)
    inputs = keys, found.keys, found.total, asked
    further = cached(asked, found, lambda: found.further(keys), *inputs)
    # Several categories have no one label.
    labels = outer.folders.chosen[0].phrases[:1] if len(outer.folders.chosen) == 1 else ()
    subjects = (*asked.subjects, *labels, *outer.choice.terms)
    return replace(question, among=(*keys, *further), subjects=subjects)
