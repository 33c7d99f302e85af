"""Find the terms that a typed word may be a slip for."""

import string
from collections.abc import Iterator

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from searchui.index.fields import Field
from searchui.index.tree import starting_with
from searchui.index.whoosh.snapshot import Snapshot

# So many terms that begin as a word does show the letters of its script.
ALPHABET_SAMPLE = 200


def terms_like(snapshot: Snapshot, field: Field, word: str, start: str) -> set[str]:
    """Do as `Reader.terms_like`. Looking up each single edit is quicker than reading every term."""
    letters = string.ascii_lowercase
    if not word.isascii():
        alike = _terms(snapshot, field, word[0])
        sample = alike[:: len(alike) // ALPHABET_SAMPLE + 1].tolist()
        letters = "".join({*word}.union(*map(bytes.decode, sample)))
    edits = list(set(_single_edits(word, letters)))
    counts = snapshot.frequencies(field, edits)
    found = {edit for edit, count in zip(edits, counts, strict=True) if count}
    if start:
        others = list(map(bytes.decode, _terms(snapshot, field, start).tolist()))
        near = process.extract(word, others, scorer=OSA.distance, score_cutoff=2, limit=None)
        found.update(other for other, _, _ in near)
    return found


def _terms(snapshot: Snapshot, field: Field, prefix: str) -> np.ndarray:
    span = starting_with(field, prefix)
    return snapshot.tally(snapshot.live, field, span.low, span.high)[0]


def _single_edits(word: str, letters: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in letters:
            yield head + letter + tail
            yield head + letter + tail[1:]
