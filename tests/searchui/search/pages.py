"""Read the search page as a reader would: by its text, links and forms."""

import re
from html import unescape
from urllib.parse import urlencode

from searchui.search import answers
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource
from tests.corpus import records

PAGE = "/c/mercury/"


def ask(collection, **asked):
    return answers.ask(StoredSource(collection), Question("mercury", **asked))


def shown(client, **parameters):
    """Return the ids of all the results that a state leaves, in order."""
    return [row["id"] for row in client.get(f"{PAGE}results.json", parameters).json()]


def text_of(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def link(page, start):
    """Return the address of the page's first link whose markup holds the pattern `start`."""
    tag = re.search(rf"<a [^>]*{start}[^>]*>", page.text)[0]
    return unescape(re.search(r'href="([^"#]*)', tag)[1])


def submitted(page, control, **values):
    """Return the address that the form around a control sends, with these values."""
    form = re.search(rf'(?s)<form(?:(?!</form>).)*id="{control}".*?</form>', page.text)[0]
    hidden = re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', form)
    return f"{PAGE}?{urlencode([*((n, unescape(v)) for n, v in hidden), *values.items()])}"


def rows_at(client, address):
    return client.get(address.replace("/?", "/results.json?")).json()


def ids_at(client, address):
    return {row["id"] for row in rows_at(client, address)}


def ids_of(*subjects):
    mentions = (row for row in records() if "Mercury" in row["text"])
    return {row["id"] for row in mentions if row["subject"] in subjects}
