"""Choose documents' best passages and find their matches, by the places in the postings."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clustering.text.kernels import kernel
from searchui.index.fields import Field
from searchui.index.kept import BestPassage
from searchui.index.matches import Match, as_match
from searchui.index.outline import PASSAGE_LENGTH
from searchui.index.passages import PassageSpans, Targets, best_rows
from searchui.index.profile import Stems
from searchui.index.snippets import SNIPPET_LENGTH
from searchui.index.whoosh.postings import Postings, encode
from searchui.index.whoosh.segment import SegmentFile
from searchui.index.words import EXTENT_BITS, EXTENT_MASK


class Stretches(NamedTuple):
    """For each of some documents, the places of a field from `lows[i]` up to `highs[i]`."""

    lows: np.ndarray
    highs: np.ndarray
    shifts: np.ndarray  # from a place to its row of the extents
    offsets: np.ndarray  # in characters, of the text that matches are counted from
    reach: int = EXTENT_MASK  # a match that starts further after the first is not needed


def find_passages(
    file: SegmentFile, documents: np.ndarray, targets: Targets, marked: Sequence[Stems] | None
) -> list[BestPassage]:
    """Return the best passage of each of a segment's documents, and the matches of `marked`.

    A lone phrase's first match is in the snippet, so those far after it are left out.
    """
    kept, title, text = file.passages, file.fields[Field.TITLE], file.fields[Field.TEXT]
    in_text = {stems: _beginnings(text, stems) for stems in {*targets, *(marked or ())}}
    firsts, ends = kept.bounds[documents], kept.bounds[documents + 1]
    origins, limits = text.starts[documents], text.starts[documents + 1]
    spans = PassageSpans(firsts, ends, origins, limits, kept.places, kept.bodies, kept.worths)
    weighted = (
        (in_text[stems], weight) for stems, weight in targets.items() if len(in_text[stems])
    )
    rows = best_rows(spans, weighted)
    passages = kept.read(rows)
    if marked is None:
        return list(map(BestPassage, passages))

    # A document's extents end with those of its text, and each field skips a place after it.
    highs = np.where(rows + 1 < ends, origins + kept.places.take(rows + 1, mode="clip"), limits)
    shifts = kept.extent_bounds[documents + 1] - (limits - 1)
    reach = SNIPPET_LENGTH if len(marked) == 1 else EXTENT_MASK
    bodies = Stretches(origins + kept.bodies[rows], highs, shifts, kept.offsets[rows], reach)
    lows = title.starts[documents]
    shifts = kept.extent_bounds[documents] - lows
    titles = Stretches(lows, title.starts[documents + 1], shifts, np.zeros_like(lows))
    fields = [(titles, {stems: _beginnings(title, stems) for stems in marked}), (bodies, in_text)]
    found = [
        _matches_within(stretches, kept.extents, places[stems], len(stems), target, field)
        for field, (stretches, places) in enumerate(fields)
        for target, stems in enumerate(marked)
        if len(places[stems])
    ]
    size = len(documents)
    matches = _by_stretch(found, 2 * size)
    return list(map(BestPassage, passages, matches[:size], matches[size:]))


def _beginnings(postings: Postings, stems: Stems) -> np.ndarray:
    places = postings.beginnings(list(map(encode, stems))).view()
    places.flags.writeable = False  # as those of one word are, which spares a second compilation
    return places


def _by_stretch(found: list[np.ndarray], size: int) -> list[list[Match]]:
    if not found:
        return [[] for _ in range(size)]
    owners, starts, ends, targets = rows = np.concatenate(found, axis=1)
    rows = rows[:, np.lexsort((targets, -ends, starts, owners))]
    matches = list(map(as_match, zip(*rows[1:].tolist(), strict=True)))
    return [matches[a:b] for a, b in pairwise(rows[0].searchsorted(np.arange(size + 1)).tolist())]


@kernel
def _matches_within(
    stretches: Stretches,
    extents: np.ndarray,
    places: np.ndarray,
    size: int,
    target: int,
    field: int,
) -> np.ndarray:
    """Return a column for each match of a phrase of `size` terms: its stretch, and then a Match.

    The stretches of the second `field` are numbered after those of the first.
    """
    firsts, ends = np.searchsorted(places, stretches.lows), np.searchsorted(places, stretches.highs)
    found, count = np.empty((4, max((ends - firsts).sum(), 0)), np.int64), 0
    for stretch in range(len(firsts)):
        earliest = EXTENT_MASK
        for at in range(firsts[stretch], ends[stretch]):
            row = places[at] + stretches.shifts[stretch]
            first, last = np.int64(extents[row]), np.int64(extents[row + size - 1])
            start = (first - stretches.offsets[stretch]) & EXTENT_MASK
            end = start + ((last - first) & EXTENT_MASK) + (last >> EXTENT_BITS)
            earliest = min(earliest, start)
            # An alias may stand after its own passage.
            if (not field or start < PASSAGE_LENGTH) and start <= earliest + stretches.reach:
                found[0, count], found[1, count] = field * len(firsts) + stretch, start
                found[2, count], found[3, count] = end, target
                count += 1
    return found[:, :count]
