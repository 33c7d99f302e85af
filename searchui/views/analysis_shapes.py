"""A comparison and its findings, in the shapes that their templates want."""

import calendar
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np

from searchui.analysis.axes import Axis, axis_of
from searchui.analysis.comparing import REST_LABELS, CrossTable, Measure
from searchui.analysis.rising import Finding
from searchui.analysis.scopes import Group
from searchui.models import Collection
from searchui.topics.grouping import locate
from searchui.topics.reading import topics_of
from searchui.views.analysis_state import Inquiry
from searchui.views.overview import EXAMPLES, Listed, lines_of

SHADES = 8  # in static/analysis.css
# A share of fewer documents than this says little, so it sets no scale and is on no line.
FEW_DOCUMENTS = 10
TREND_PERIODS = 48  # beside a finding
MOST_FINDINGS = 30
MOST_A_VALUE = 4  # findings, so that one value does not crowd out the others
_WIDTH, _HEIGHT = 100, 24  # of a trend line's view box


class Heading(NamedTuple):
    short: str
    label: str
    parameter: str  # that names the column in an address
    total: int
    is_rest: bool


class ShadedCell(NamedTuple):
    text: str
    documents: int
    shade: int


class TableRow(NamedTuple):
    group: Group
    stem: str  # the address of its documents
    inner: str  # that of the comparison of its parts, if it has any
    trend: str
    cells: list[ShadedCell]


class ShadedTable(NamedTuple):
    bands: list[tuple[str, int]]  # years over months, or months over days, with their widths
    headings: list[Heading]
    rows: list[TableRow]
    stem: str
    trend: str


class FindingCard(NamedTuple):
    finding: Finding
    address: str
    trend: str
    start: float  # where the latest period begins on the trend line
    ends: list[str]  # the line's first period and its last
    examples: list[Listed]


def table_of(inquiry: Inquiry, comparison: CrossTable, measure: Measure) -> ShadedTable:
    axis, shown, width = comparison.axis, comparison.shown, len(comparison.axis.columns)
    values = comparison.measured(measure)
    is_sound = axis.totals[:width] >= (FEW_DOCUMENTS if measure == "column" else 0)
    is_sound |= not is_sound.any()
    darkest = values[:, :width][:, is_sound].max(initial=0) or 1
    shades = np.ceil(SHADES * np.minimum(values / darkest, 1) ** 0.75).astype(int)
    shades[:, width:], shades[:, :width][:, ~is_sound] = 0, 0
    rows = []
    for at, group in enumerate(comparison.scope.top):
        figures = (each[at, shown].tolist() for each in (values, comparison.counts, shades))
        cells = [
            ShadedCell(f"{count:,}" if measure == "count" else percent(value), count, shade)
            for value, count, shade in zip(*figures, strict=True)
        ]
        stem = inquiry.link("compared", by=axis.variable.field, row=group.id)
        inner = inquiry.link("compare", **inquiry.inside(group)) if group.children else ""
        trend = _line(values[at, :width], is_sound) if axis.is_ordered else ""
        rows.append(TableRow(group, stem, inner, trend, cells))
    named = [{"column": column.value} for column in axis.columns]
    named += [{"rest": rest} for rest in REST_LABELS]
    tiers = [_tiers(comparison.labels[n], axis if n < width else None) for n in shown]
    headings = [
        Heading(short, comparison.labels[n], urlencode(named[n]), int(axis.totals[n]), n >= width)
        for n, (_, short) in zip(shown, tiers, strict=True)
    ]
    bands = [(band, len(list(run))) for band, run in groupby(band for band, _ in tiers)]
    trend = _line(axis.totals[:width], np.ones(width, bool)) if axis.is_ordered else ""
    stem = inquiry.link("compared", by=axis.variable.field)
    return ShadedTable(bands if any(dict(bands)) else [], headings, rows, stem, trend)


def cards_of(inquiry: Inquiry, findings: list[Finding]) -> list[FindingCard]:
    scope, variable, cards = inquiry.scope, inquiry.variable, []
    layout = inquiry.layout._replace(since=None, most_periods=TREND_PERIODS)
    units = {finding.side.unit for finding in findings if finding.side.since}
    timelines = {unit: axis_of(variable, layout._replace(unit=unit)) for unit in units}
    for finding in islice(_varied(findings), MOST_FINDINGS):
        group, side = finding.group, finding.side
        cell = {"row": group.id, "column": side.column.value, "since": side.since}
        address = inquiry.link("compared", by=variable.field, **cell)
        keys = typical_first(scope.collection, scope.keys[group.rows[side.inside[group.rows]]])
        examples = lines_of(scope.collection, keys[:EXAMPLES].tolist())
        trend, start, ends = "", 0.0, []
        if side.since and len(columns := (axis := timelines[side.unit]).columns) > 1:
            counts, totals = (scope.members([group]) @ axis.holders).toarray()[0], axis.totals
            is_sound = (totals >= min(FEW_DOCUMENTS, np.median(totals[:-2]))) & (totals > 0)
            trend = _line((counts / np.maximum(totals, 1))[:-2], is_sound[:-2])
            earlier = sum(c.label < str(side.since)[: len(c.label)] for c in columns)
            start = _WIDTH * max(earlier - 0.5, 0) / (len(columns) - 1)
            ends = [columns[0].label, columns[-1].label]
        cards.append(FindingCard(finding, address, trend, round(start, 1), ends, examples))
    return cards


def typical_first(collection: Collection, keys: np.ndarray) -> np.ndarray:
    """Documents that are not yet among the topics come last."""
    if (topics := topics_of(collection)) is None:
        return keys
    rows, is_placed = locate(topics.keys, keys)
    return np.r_[topics.keys[topics.typical_first(rows)], keys[~is_placed]]


def percent(share: float) -> str:
    """
    >>> percent(0.004), percent(0.126), percent(0)
    ('<1%', '13%', '0%')
    """
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _varied(findings: list[Finding]) -> Iterator[Finding]:
    seen = Counter[str]()
    for finding in findings:
        seen[value := finding.side.column.value] += 1
        if finding.side.since or seen[value] <= MOST_A_VALUE:
            yield finding


def _line(values: np.ndarray, is_drawn: np.ndarray) -> str:
    """Return the points of a line from 0 to its own highest value."""
    xs, ys = np.linspace(0, _WIDTH, len(values))[is_drawn], values[is_drawn]
    ys = _HEIGHT * (1 - ys / (ys.max(initial=0) or 1))
    return " ".join(map("{:.1f},{:.1f}".format, xs, ys)) if len(xs) > 1 else ""


def _tiers(label: str, axis: Axis | None) -> tuple[str, str]:
    """Split a period's name in two, so that its column can be narrow."""
    if axis is None or axis.unit in (None, "year"):
        return "", label
    year, month, *day = label.split("-")
    name = calendar.month_abbr[int(month)]
    return (f"{name} {year}", day[0].lstrip("0")) if day else (year, name)
