"""Draw the explorer's panels, from templates/panels.

They alone are Jinja2. A page has hundreds of their links, and Django's own templates would take
longer over them than finding the categories does.
"""

from typing import Any

import jinja2
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from searchui.index.fields import plain_name
from searchui.templatetags.explore import listed, marked
from searchui.terms import query_for


def draw(name: str, **context: Any) -> SafeString:
    return SafeString(render_to_string(name, context, using="jinja2"))


def environment(**options: Any) -> jinja2.Environment:
    made = jinja2.Environment(trim_blocks=True, lstrip_blocks=True, **options)
    made.globals["reverse"] = reverse
    made.globals.update(query_for=query_for)
    made.filters.update(marked=marked, listed=listed, number="{:,}".format)
    made.filters.update(plain_name=plain_name)
    return made
