"""A caller's stop words and synonyms, applied to an analysis that was made without them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from clustering.options import Options
from clustering.text import Analysis, Document, Gap, Language, analyze
from clustering.text.analysis import form_keys
from clustering.text.hashing import number_distinct
from clustering.text.word_classes import FUNCTION, NOUN


def stems_of(texts: Sequence[str], language: Language) -> list[np.ndarray]:
    """Return the stem ids of each text."""
    analysis = analyze([Document(text) for text in texts], language)
    stems = analysis.words["stem"].copy()
    return [stems[start:end] for start, end in pairwise(analysis.bounds.tolist())]


def apply_word_rules(analysis: Analysis, options: Options) -> Analysis:
    """Return the analysis with the options' stop words marked and their synonyms made one."""
    if not (options.stop_words or options.reject_word or options.synonyms):
        return analysis
    analysis = replace(analysis, words=analysis.words.copy())
    if options.stop_words:
        [stems] = stems_of(["\n".join(options.stop_words)], analysis.language)
        analysis.words["kind"][np.isin(analysis.words["stem"], stems)] = FUNCTION
    if options.reject_word:
        analysis.words["kind"][_rejected(analysis, options.reject_word)] = FUNCTION
    return _join_synonyms(analysis, options.synonyms) if options.synonyms else analysis


def banned_among(labels: Sequence[str], options: Options, language: Language) -> set[str]:
    """Return those of the labels that the options ban, in any case or inflection."""
    distinct = list(dict.fromkeys(labels))
    banned = set(filter(options.reject_label, distinct)) if options.reject_label else set()
    if options.banned_labels:
        listed = {stems.tobytes() for stems in stems_of([*options.banned_labels], language)}
        spellings = zip(distinct, stems_of(distinct, language), strict=True)
        banned |= {label for label, stems in spellings if stems.tobytes() in listed}
    return banned


def _rejected(analysis: Analysis, reject: Callable[[str], bool]) -> np.ndarray:
    form, first = number_distinct(form_keys(analysis.words))  # each is asked about once
    return np.array([reject(word.lower()) for word in analysis.written(first, first)], bool)[form]


def _join_synonyms(analysis: Analysis, groups: Sequence[Sequence[str]]) -> Analysis:
    """Give each synonym one id for its group. One of several words becomes a single word."""
    words, stems = analysis.words, analysis.words["stem"].copy()
    entries = stems_of([entry for group in groups for entry in group], analysis.language)
    numbers = [number for number, group in enumerate(groups) for _ in group]
    kept = np.ones(len(words), bool)
    order = stems.argsort()
    in_order = stems[order]
    for entry, number in sorted(zip(entries, numbers, strict=True), key=lambda pair: -len(pair[0])):
        if not len(entry):
            continue
        first = order[in_order.searchsorted(entry[0]) : in_order.searchsorted(entry[0], "right")]
        first = first[(first + len(entry) <= len(words)) & (words["stem"][first] == entry[0])]
        for step in range(1, len(entry)):
            follows = (stems[first + step] == entry[step]) & kept[first + step]
            first = first[follows & (words["gap"][first + step] <= Gap.SPACE)]
        first = first[kept[first]]
        last = first + len(entry) - 1
        span = words["start"][last] + words["length"][last] - words["start"][first]
        words["stem"][first], words["length"][first] = number + 1, np.minimum(span, 255)
        for step in range(1, len(entry)):
            kept[first + step], words["kind"][first] = False, NOUN
    bounds = np.concatenate(([0], kept.cumsum()))[analysis.bounds]
    return replace(analysis, bounds=bounds, words=words[kept])
