"""Keep the categories in which a reader has chosen, when the list changes under them."""

from dataclasses import replace
from itertools import chain

import numpy as np

from clustering import Category
from searchui.search.answers import Answer, cached, whole_panel
from searchui.search.likeness import closeness
from searchui.sources.protocol import Question, ResultList, ResultSource


def carry_over(source: ResultSource, basis: Answer, question: Question) -> Answer:
    """Answer a question with the categories of `basis`.

    A result of both lists stays where it was. A new one joins the category that it fits best, if
    it fits any, and likewise one of its subcategories. A category may be left empty.
    """
    found = source.search(question)

    def compute() -> tuple:
        leads = found.leads(found.keys)
        categories = _categories(basis, found, leads.keys)
        return leads.keys, leads.dates, categories, whole_panel(question, found, leads)

    inputs = found.keys, basis.keys, basis.question, question
    return Answer(question, found, *cached(question, found, compute, *inputs))


def _categories(basis: Answer, found: ResultList, keys: list[int]) -> list[Category]:
    tops = basis.categories
    every = [*tops, *chain.from_iterable(top.clusters for top in tops)]
    members = {category: basis.keys_at(category.documents) for category in every}
    known = set(basis.keys)
    if tops and (newcomers := [key for key in keys if key not in known]):
        newcomers, cosines, fringes = closeness(found, list(members.values()), newcomers)
        columns = {category: column for column, category in enumerate(members)}

        def admit(rows: np.ndarray, options: tuple[Category, ...]) -> None:
            own = cosines[rows][:, [columns[option] for option in options]]
            for number, option in enumerate(options):
                fits = (own.argmax(axis=1) == number) & (own[:, number] > fringes[columns[option]])
                joining = rows[fits][np.argsort(-own[fits, number], kind="stable")]
                members[option].extend(newcomers[row] for row in joining)
                admit(joining, option.clusters)

        admit(np.arange(len(newcomers)), tuple(tops))
    positions = {key: position for position, key in enumerate(keys)}

    def moved(category: Category) -> Category:
        documents = tuple(positions[key] for key in members[category] if key in positions)
        return replace(category, documents=documents, clusters=tuple(map(moved, category.clusters)))

    return list(map(moved, tops))
