"""Dig in: keep the chosen results, add further ones like them, and categorise them afresh."""

from collections.abc import Iterable
from dataclasses import replace

from searchui.accounts.shares import reserve
from searchui.search.answers import ask, cached
from searchui.search.carrying import carry_over
from searchui.search.choosing import Choice, Selection, choose
from searchui.search.likeness import closeness
from searchui.sources.protocol import Question, ResultSource

MAX_DEPTH = 10
CHEAP_DEPTH = 3  # deeper digging waits its turn among the costly requests


def dig(source: ResultSource, steps: Iterable[tuple[Question, Choice]]) -> list[Selection]:
    """Ask each question inside what the step before it chose, and return the trail.

    The trail ends early at a step whose choice names a category that its list no longer has.
    """
    trail: list[Selection] = []
    for question, choice in steps:
        if len(trail) > CHEAP_DEPTH:
            reserve()
        basis = choice.basis or question
        if trail:
            question, basis = _inside(trail[-1], question, basis)
        answer = ask(source, basis)
        if basis != question:
            answer = carry_over(source, answer, question)
        trail.append(choose(answer, choice))
        if trail[-1].folders.lost:
            break
    return trail


def _inside(outer: Selection, *questions: Question) -> list[Question]:
    asked, found = outer.answer.question, outer.answer.found
    keys = outer.answer.keys_at(outer.unfiltered)  # the filters go on inside, until removed
    inputs = keys, found.keys, found.total, asked, outer.choice.left_out
    further = cached(asked, found, lambda: _wanted(outer, found.further(keys)), *inputs)
    # Several categories have no one label.
    labels = outer.folders.chosen[0].phrases[:1] if len(outer.folders.chosen) == 1 else ()
    subjects = (*asked.subjects, *labels, *outer.choice.terms)
    return [replace(each, among=(*keys, *further), subjects=subjects) for each in questions]


def _wanted(outer: Selection, further: list[int]) -> list[int]:
    """Drop the further results that belong with a category which the reader left out."""
    if not (further and outer.folders.left_out):
        return further
    answer = outer.answer
    folders = choose(answer, replace(outer.choice, filters={}, terms=())).folders
    unwanted = [folder.positions for folder in folders.left_out]
    dropped = {position for positions in unwanted for position in positions}
    rest = [[at for at in top.positions if at not in dropped] for top in folders.top]
    groups = [answer.keys_at(positions) for positions in (*unwanted, *rest)]
    keys, cosines, _ = closeness(answer.found, groups, further)
    nearest = cosines.argmax(axis=1)
    return [key for key, group in zip(keys, nearest, strict=True) if group >= len(unwanted)]
