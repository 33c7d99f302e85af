"""A reader's choice among the results of an answer."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from searchui.search.answers import Answer
from searchui.search.folders import Folder, Folders


@dataclass(frozen=True)
class Choice:
    """Categories are named by their paths. A result must mention each of the `terms`."""

    categories: Sequence[str] = ()
    left_out: Sequence[str] = ()
    terms: Sequence[str] = ()
    order: str = ""  # by default that of the list


@dataclass(frozen=True)
class Selection:
    """What a choice leaves of an answer."""

    answer: Answer
    choice: Choice
    folders: Folders
    members: list[int]  # positions, most typical first

    @property
    def is_narrowed(self) -> bool:
        return bool(self.folders.chosen or self.folders.left_out or self.choice.terms)

    @property
    def name(self) -> str:
        names = [*(folder.label for folder in self.folders.chosen), *self.choice.terms]
        return ", ".join(names + [f"without {folder.label}" for folder in self.folders.left_out])

    @property
    def order(self) -> str:
        return self.choice.order or self.answer.question.sort

    @cached_property
    def positions(self) -> list[int]:
        """The members in the reader's order."""
        return self.members if self.order == "typical" else _sorted(self, self.members)

    @cached_property
    def phrases(self) -> list[str]:
        """Those of the chosen categories and terms, which snippets mark."""
        unwanted = {folder.label for folder in self.folders.left_out}
        phrases = [*(p for f in self.folders.chosen for p in f.phrases), *self.choice.terms]
        return [phrase for phrase in dict.fromkeys(phrases) if phrase not in unwanted]

    @cached_property
    def homes(self) -> list[list[Folder]]:
        return self.folders.homes()


def choose(answer: Answer, choice: Choice) -> Selection:
    folders = Folders(answer.categories, len(answer.keys), choice.categories, choice.left_out)
    members = folders.positions()
    for term in choice.terms:
        holders = answer.found.mentioning(term, answer.keys_at(members))
        members = [at for at in members if answer.keys[at] in holders]
    return Selection(answer, choice, folders, members)


def _sorted(selection: Selection, members: list[int]) -> list[int]:
    answer, positions = selection.answer, sorted(members)
    if selection.order == answer.question.sort:
        return positions
    if sign := {"newest": -1, "oldest": 1}.get(selection.order):
        last = datetime.date.max.toordinal()
        ranks = [sign * date.first_day.toordinal() if date else last for date in answer.dates]
        return sorted(positions, key=ranks.__getitem__)
    scores = dict(zip(answer.found.keys, answer.found.scores, strict=True))
    return sorted(positions, key=lambda at: -scores[answer.keys[at]])
