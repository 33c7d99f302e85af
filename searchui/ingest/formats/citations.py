"""What citations have in common, whichever format they come in."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import Any

from searchui.ingest.dates import date_readings, loose_date
from searchui.ingest.values import as_link, first_link

# What publishers leave in titles and abstracts. Any other "<" is text, as in "p<0.05 and n>9".
_INLINE_TAG = re.compile(r"</?(?:jats:)?(?:[biu]|it|em|strong|su[bp]|inf|scp?|italic|bold)>", re.I)
_BLOCK_TAG = re.compile(
    r"""</?(?:p|br|div|span|h\d|AbstractText|CopyrightInformation|(?:jats|mml):[\w-]+)"""
    r"""(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))*\s*/?>"""
)
_ABSTRACTS_HEADING = re.compile(r"\A\s*<jats:title>(?:abstract|summary)</jats:title>", re.I)
_ENTITY = re.compile(r"&#?\w+;")
_ISBN = re.compile(r"(?:\d-?){9}(?:(?:\d-?){3})?[\dX]\b")
_SINGLE = ("id", "doi", "date", "year", "type")  # exports repeat these


def named(pairs: Iterable[tuple[str, str]], columns: Mapping[str, str]) -> dict[str, Any]:
    """Turn (tag, value) pairs into columns. Tags that have no name are kept under their own.

    `columns` gives each one's tags, of which the first present is used. "AU+A1" is both, in order.
    """
    tags: dict[str, list[tuple[int, str]]] = {}
    for place, (tag, value) in enumerate(pairs):
        if value:
            tags.setdefault(tag, []).append((place, value))
    values: dict[str, Any] = {}
    for column, choices in columns.items():
        for choice in choices.split():
            if present := [tag for tag in choice.split("+") if tag in tags]:
                if column == "title":  # the later of two is the book's
                    present = [min(present, key=tags.__getitem__)]
                items = [value for _, value in sorted(i for tag in present for i in tags.pop(tag))]
                is_single = column in _SINGLE and (column != "type" or len(set(items)) == 1)
                values[column] = items[0] if is_single else _one_or_list(items)
                break
    rest = {tag.replace("_", " "): _one_or_list([v for _, v in tags[tag]]) for tag in tags}
    return values | {name: value for name, value in rest.items() if name not in values}


def _one_or_list(items: list[str]) -> str | list[str]:
    return items if len(items) > 1 else items[0]


def complete(values: dict[str, Any]) -> dict[str, Any]:
    """Give a citation plain text, and its link, year and date from whichever forms it has."""
    for name in values.keys() & ("title", "text"):
        values[name] = without_markup(values[name])
    if not first_link(values.get("url") or "") and (link := as_link(str(values.get("doi", "")))):
        if values.get("url"):
            values["other links"] = values["url"]
        values["url"] = link
    if _ISBN.match(str(values.get("issn"))) and "isbn" not in values:  # one tag holds either
        values["isbn"] = values.pop("issn")
    written = str(values.get("date") or values.get("year", ""))
    if year := re.search(r"(?<!\d)[12]\d{3}(?!\d)", f"{values.get('year', '')} {written}"):
        # Web of Science puts "MAR 15" beside the year; RIS pads, as in "2020/03//Spring".
        dated = written if year[0] in written else f"{year[0]} {written}"
        dated = "/".join(dated.split("/")[: 1 if re.match(r"\d{4}-.*/\d{4}", dated) else 3])
        first, second = date_readings(dated)
        if first and second and first != second:
            return values  # for the column's other dates to settle
        date = first or second or loose_date(dated) or loose_date(dated[:8]) or year[0]
        values.update(year=year[0], date=str(date))
    return values


def pubmed_link(pmid: str) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" if pmid else ""


def without_markup(text: Any) -> Any:
    if not isinstance(text, str):
        return list(map(without_markup, text)) if isinstance(text, list) else text
    if "<" in text:
        text = _INLINE_TAG.sub("", _ABSTRACTS_HEADING.sub("", text))
        text = " ".join(_BLOCK_TAG.sub(" ", text).split()) if _BLOCK_TAG.search(text) else text
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
