"""Tags for the search pages: links that change the state, and marked text."""

from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

from searchui.ingest.dates import period_of
from searchui.search.exports import FORMATS, ExportFormat

register = template.Library()
register.filter("period", period_of)

_MARKS = {"": "{}", "match": "<mark>{}</mark>", "phrase": '<mark class="phrase">{}</mark>'}


@register.simple_tag(takes_context=True)
def link(context: template.Context, **changes: Any) -> str:
    """Return the address of this page with some parameters changed."""
    return context["state"].link(**changes)


@register.simple_tag(takes_context=True)
def carry(context: template.Context, *names: str) -> SafeString:
    return context["state"].carry(*names)


@register.simple_tag
def export_formats() -> list[tuple[str, ExportFormat]]:
    return list(FORMATS.items())


@register.filter
def marked(pieces: Any) -> SafeString:
    return mark_safe("".join(_MARKS[kind].format(escape(piece)) for piece, kind in pieces))


@register.filter
def listed(value: object) -> str:
    """Show a field's value, which may be a list."""
    return "; ".join(value) if isinstance(value, list) else str(value)
