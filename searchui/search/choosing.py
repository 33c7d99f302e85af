"""A reader's choice among the results of an answer."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from searchui.errors import UserError
from searchui.index.facets import Filters
from searchui.search.answers import Answer
from searchui.search.folders import Folder, Folders
from searchui.sources.protocol import Question


class LostCategoryError(UserError):
    pass


@dataclass(frozen=True)
class Choice:
    """Categories are named by their paths. A result must mention each of the `terms`.

    `filters` and `order` work on the chosen results, and leave the list and its categories alone.
    If the list has changed since the choice was made, `basis` is the question that it was made in.
    """

    categories: Sequence[str] = ()
    left_out: Sequence[str] = ()
    terms: Sequence[str] = ()
    filters: Filters = field(default_factory=dict)
    order: str = ""  # by default that of the list
    basis: Question | None = None


@dataclass(frozen=True)
class Selection:
    """What a choice leaves of an answer."""

    answer: Answer
    choice: Choice
    folders: Folders
    members: list[int]  # positions, most typical first
    unfiltered: list[int]  # likewise, without the choice's filters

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

    def require_categories(self) -> None:
        """A page shows all results in place of a category that is gone. A file must not."""
        if lost := self.folders.lost:
            raise LostCategoryError(
                f"These results have no category “{lost[0]}” any more. Choose again."
            )


def choose(answer: Answer, choice: Choice) -> Selection:
    arguments = answer.categories, len(answer.keys), choice.categories, choice.left_out
    folders = Folders(*arguments)
    unfiltered = folders.positions()
    for term in choice.terms:
        holders = answer.found.mentioning(term, answer.keys_at(unfiltered))
        unfiltered = [at for at in unfiltered if answer.keys[at] in holders]
    if not choice.filters:
        return Selection(answer, choice, folders, unfiltered, unfiltered)
    passing = set(answer.found.narrow(answer.keys, choice.filters))
    kept = {position for position, key in enumerate(answer.keys) if key in passing}
    members = [position for position in unfiltered if position in kept]
    return Selection(answer, choice, Folders(*arguments, kept), members, unfiltered)


def _sorted(selection: Selection, members: list[int]) -> list[int]:
    answer, positions = selection.answer, sorted(members)
    if selection.order == answer.question.sort:
        return positions
    if sign := {"newest": -1, "oldest": 1}.get(selection.order):
        last = datetime.date.max.toordinal()
        ranks = [sign * date.first_day.toordinal() if date else last for date in answer.dates]
        return sorted(positions, key=ranks.__getitem__)
    if selection.order != "relevance":
        places = dict(zip(answer.keys_at(positions), positions, strict=True))
        return [places[key] for key in answer.found.narrow(list(places), {}, selection.order)]
    scores = dict(zip(answer.found.keys, answer.found.scores, strict=True))
    return sorted(positions, key=lambda at: -scores[answer.keys[at]])
