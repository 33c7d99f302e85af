"""Which of a reload's unknown records are new versions of the documents that it did not meet.

Files are renamed and moved, sheets and a zip's top folder too, and a row without an id gains a
column or is edited. A pair overwrites a document, so each rule asks for more than a resemblance.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from searchui.loading.spool import Spool

COMPARED_CHARACTERS = 1000
LEAST_SIMILARITY = 70  # of 100. Unrelated English texts score about 40.
WINDOW = 20  # candidates that one record is compared with
# Rows are paired by their places only in a table of which this share is otherwise recognised.
LEAST_RECOGNISED = 0.5


class Version(NamedTuple):
    """What is compared of a stored document, or of a record."""

    source: str
    file: str  # on disk, or uploaded; the source may lie inside it
    id: str
    has_own_id: bool  # not a digest, nor its file's name
    is_whole: bool  # a file's only document
    parts: dict[str, int]  # a hash of each value, by its column
    prose: str
    # The key of the row before it: 0 if there is none, and None if that one is unmatched too.
    after: int | None
    key: int = 0


def compared(title: str, text: str, others: Mapping[str, Any]) -> tuple[dict[str, int], str]:
    """Return a version's `parts` and `prose`."""
    values = {**others, "\0title": title, "\0text": text}
    parts = {name: hash(str(value)) for name, value in values.items() if value not in (None, "")}
    return parts, f"{title} {text[:COMPARED_CHARACTERS]}"[:COMPARED_CHARACTERS]


def pair(
    olds: Spool[Version], news: Spool[Version], sizes: Mapping[str, int], present: set[str]
) -> dict[int, int]:
    """Return, by a record's place in `news`, the place in `olds` of the document that it updates.

    `sizes` tells how many documents each old source had, and `present` which still exist.
    """
    pairs = _Pairs(olds, news)
    shared = pairs.shared_columns()

    def content(version: Version) -> Hashable:
        return hash(frozenset(part for part in version.parts.items() if part[0] in shared))

    if not shared.isdisjoint(("\0title", "\0text")):
        pairs.join(lambda version: (content(version), version.id))
        pairs.join(content, _may_be_one)

    def in_gone_file(version: Version) -> Hashable:
        return None if version.source in present else version.id

    pairs.join(lambda version: version.id, _moved_and_edited, in_gone_file)

    successors = _below_top_folder(pairs, present) | pairs.successors()
    successors |= {source: source for source in present}

    def join_tables(detail: Callable[[Version], Hashable]) -> None:
        pairs.join(
            lambda new: (new.source, detail(new)),
            old_key=lambda old: (successors.get(old.source), detail(old)),
        )

    join_tables(lambda version: version.id)
    join_tables(lambda version: version.is_whole or object())
    _join_gaps(pairs, successors, sizes)
    return pairs.found


class _Pairs:
    def __init__(self, olds: Spool[Version], news: Spool[Version]) -> None:
        self.olds, self.news = olds, news
        self.found: dict[int, int] = {}
        self.taken: set[int] = set()
        self.votes: Counter[tuple[str, str]] = Counter()

    def add(self, new_at: int, old_at: int, new: Version, old: Version) -> None:
        self.found[new_at] = old_at
        self.taken.add(old_at)
        self.votes[old.source, new.source] += 1

    def free_olds(self) -> Iterator[tuple[int, Version]]:
        return ((at, self.olds[at]) for at in range(len(self.olds)) if at not in self.taken)

    def free_news(self) -> Iterator[tuple[int, Version]]:
        return ((at, self.news[at]) for at in range(len(self.news)) if at not in self.found)

    def shared_columns(self) -> set[str]:
        old, new = ({name for v in side for name in v.parts} for side in (self.olds, self.news))
        return old & new

    def successors(self) -> dict[str, str]:
        """Return for each old source the one that has taken the most of its documents."""
        return dict(sources for sources, _ in reversed(self.votes.most_common()))

    def join(
        self,
        key: Callable[[Version], Hashable],
        fits: Callable[[Version, Version], bool] = lambda old, new: True,
        old_key: Callable[[Version], Hashable] | None = None,
    ) -> None:
        """Pair, in order, versions that have the same key and fit."""
        waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
        for at, old in self.free_olds():
            waiting[(old_key or key)(old)].append(at)
        for candidates in waiting.values():
            candidates.reverse()
        for new_at, new in self.free_news() if waiting else ():
            candidates = waiting.get(key(new), [])
            for place in range(-1, -min(len(candidates), WINDOW) - 1, -1):
                if fits(old := self.olds[candidates[place]], new):
                    self.add(new_at, candidates.pop(place), new, old)
                    break


def _may_be_one(old: Version, new: Version) -> bool:
    return old.id == new.id or not (old.has_own_id and new.has_own_id)


def _similarity(old: Version, new: Version) -> float:
    return fuzz.ratio(old.prose, new.prose) if _may_be_one(old, new) else 0


def _moved_and_edited(old: Version, new: Version) -> bool:
    """A workbook's first sheet used to have the workbook's own name."""
    holder, _, name = new.source.rpartition("/")
    is_kin = old.source == holder or old.source.rpartition("/")[2] == name
    return is_kin and _similarity(old, new) >= LEAST_SIMILARITY


def _below_top_folder(pairs: _Pairs, present: set[str]) -> dict[str, str]:
    """Return the successors of an archive's members, where only their top folder differs."""

    def place(version: Version) -> tuple[str, str]:
        return version.file, version.source[len(version.file) + 1 :].partition("/")[2]

    arrivals = {place(new): new.source for _, new in pairs.free_news() if new.source not in present}
    places = {old.source: place(old) for _, old in pairs.free_olds()}
    return {source: arrivals[at] for source, at in places.items() if at[1] and at in arrivals}


def _join_gaps(pairs: _Pairs, successors: Mapping[str, str], sizes: Mapping[str, int]) -> None:
    """Pair similar rows that follow the same recognised row, as a diff of the two tables would."""
    gaps: defaultdict[tuple[str | None, int], deque[int]] = defaultdict(deque)
    unmatched: Counter[str] = Counter()
    for at, old, anchor in _anchored(pairs.olds, {at: at for at in pairs.taken}, pairs.olds):
        gaps[successors.get(old.source), anchor].append(at)
        unmatched[old.source] += 1
    proposed = []
    for new_at, new, anchor in _anchored(pairs.news, pairs.found, pairs.olds) if gaps else ():
        gap = gaps.get((new.source, anchor), deque())
        best, best_score = None, LEAST_SIMILARITY - 1.0
        for at in islice(gap, WINDOW):
            if (score := _similarity(old := pairs.olds[at], new)) > best_score:
                best, best_score = (new_at, at, old.source), score
            if score == 100:
                unmatched[old.source] -= 1
                break
        if best:
            gap.remove(best[1])
            proposed.append(best)
    for new_at, old_at, source in proposed:
        if unmatched[source] <= (1 - LEAST_RECOGNISED) * sizes[source]:
            pairs.found[new_at] = old_at


def _anchored(
    side: Spool[Version], partners: Mapping[int, int], olds: Spool[Version]
) -> Iterator[tuple[int, Version, int]]:
    """Yield each version that has no partner, with the key of the last row before it that has."""
    anchor = 0
    for at, version in enumerate(side):
        if version.after is not None:
            anchor = version.after
        if at in partners:
            anchor = olds[partners[at]].key
        else:
            yield at, version, anchor
