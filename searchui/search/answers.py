"""Ask a source a question, and sort its results into categories."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from django.core.cache import cache

import clustering
from hierarchy.panel import TermPanel
from searchui import __version__
from searchui.accounts.shares import reserve
from searchui.ingest.dates import Period
from searchui.sources.protocol import Leads, Question, Result, ResultList, ResultSource

# Categorising or exporting a longer list waits its turn among the costly requests.
CHEAP_RESULTS = 1000

T = TypeVar("T")
_Categorised = tuple[list[int], list[Period | None], list[clustering.Category], TermPanel | None]


@dataclass(frozen=True)
class Answer:
    """A result list with its categories and terms. Positions count from 0 in `keys`."""

    question: Question
    found: ResultList
    keys: list[int]  # those of `found`, without any that is gone
    dates: list[Period | None]
    categories: list[clustering.Category]
    panel: TermPanel | None  # of the whole list

    def keys_at(self, positions: Sequence[int]) -> list[int]:
        return [self.keys[position] for position in positions]


def ask(source: ResultSource, question: Question) -> Answer:
    """Search and categorise. Any process may have cached the categories."""
    found = source.search(question)
    inputs = found.keys, question.options, _is_overview(question, found)
    categorised = cached(question, found, lambda: _categorise(question, found), *inputs)
    return Answer(question, found, *categorised)


def read(
    answer: Answer, positions: Sequence[int], phrases: Sequence[str] = ()
) -> dict[int, Result]:
    """Return results by their positions, with the query's words and `phrases` marked."""
    if len(positions) > CHEAP_RESULTS:
        reserve()
    places = dict(zip(answer.keys_at(positions), positions, strict=True))
    results = answer.found.read(list(places), [*phrases, *_steps(answer.question)])
    return {places[result.key]: result for result in results}


def term_panel(answer: Answer, positions: Sequence[int]) -> TermPanel | None:
    """Return the query's neighbours, and the part of the tree that these results use."""
    if len(positions) == len(answer.keys):
        return answer.panel
    question, found, keys = answer.question, answer.found, answer.keys_at(sorted(positions))
    subject = _subject(question, found)
    return cached(question, found, lambda: found.terms(subject, found.leads(keys)), keys)


def whole_panel(question: Question, found: ResultList, leads: Leads) -> TermPanel | None:
    return found.terms(_subject(question, found), leads, _is_overview(question, found))


def why(answer: Answer, position: int, category: Sequence[int]) -> list[str]:
    """Return the phrases that a result shares with the others in its category."""
    question, found = answer.question, answer.found
    leads = found.leads(answer.keys)
    if leads.keys != answer.keys:
        return []
    evidence = found.evidence(leads, question.options)
    known = _in_common(question, found), evidence["options"], evidence.get("vocabulary")
    return clustering.shared_phrases(leads.analysis, position, category, *known)


def as_json(answer: Answer) -> dict[str, Any]:
    """Return the object that the search API and `search --json` give."""
    question, found = answer.question, answer.found
    results = read(answer, range(len(answer.keys)))
    if len(results) != len(answer.keys):  # deleted this instant: the positions would be off
        return as_json(Answer(question, found, *_categorise(question, found)))
    return {
        "total": found.total,
        "partial": found.partial,
        "results": [result.as_json() for result in results.values()],
        "clusters": [category.as_dict() for category in answer.categories],
    }


def cached(question: Question, found: ResultList, compute: Callable[[], T], *inputs: object) -> T:
    """Compute once for all processes what depends only on the source, the query and `inputs`."""
    if found.stamp is None:
        return compute()
    state = found.stamp, found.words, _steps(question), inputs
    # Entries are pickles, which another release may not be able to read.
    name = f"search:{__version__}:{hashlib.sha256(ascii(state).encode()).hexdigest()}"
    if (kept := cache.get(name)) is not None:
        return kept[0]
    value = compute()
    with suppress(OSError):  # a full disk must not stop searches
        cache.set(name, [value])
    return value


def _categorise(question: Question, found: ResultList) -> _Categorised:
    if len(found.keys) > CHEAP_RESULTS:
        reserve()
    leads = found.leads(found.keys)
    evidence = found.evidence(leads, question.options)
    categories = clustering.cluster(leads.analysis, _in_common(question, found), **evidence)
    return leads.keys, leads.dates, categories, whole_panel(question, found, leads)


def _steps(question: Question) -> list[str]:
    return [*question.within, *question.subjects]


def _in_common(question: Question, found: ResultList) -> str:
    """What every result has in common tells none of them apart."""
    return " ".join([*found.words, *_steps(question)])


def _subject(question: Question, found: ResultList) -> str:
    return [" ".join(found.words), *_steps(question)][-1]


def _is_overview(question: Question, found: ResultList) -> bool:
    return not (_in_common(question, found) or question.filters or question.among)
