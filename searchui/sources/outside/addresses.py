"""Read the address that an admin gives, and take the credentials out of it."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from searchui.errors import UserError

MAX_LENGTH = 2000

_KEY = re.compile(r"api[-_]?key", re.IGNORECASE)
_SECRET = re.compile(r"key$|token|secret|passw|auth$", re.IGNORECASE)
_HOST = re.compile(r"[\w.:-]+", re.ASCII)


class Address(NamedTuple):
    url: str
    user: str = ""
    password: str = ""
    key: str = ""


def read_address(text: str) -> Address:
    """No message quotes the text, which may hold a password.

    >>> read_address("https://ada:p%40ss@example.org/notes/?api_key=k&routing=a")
    Address(url='https://example.org/notes?routing=a', user='ada', password='p@ss', key='k')
    """
    try:
        parts = urlsplit(text.strip().replace("/solr/#/", "/solr/"))  # as Solr's own pages have it
        host = (parts.hostname or "").encode("idna").decode()
        is_valid = parts.scheme in ("http", "https") and _HOST.fullmatch(host) and parts.port != 0
    except ValueError:
        is_valid = False
    # An "@" further on is the end of a password that has a "/", "?" or "#" in it.
    if not (is_valid and text.strip().isprintable()) or "@" in parts.path + parts.fragment:
        raise UserError(
            "Give an address that begins with https:// or http://. In a password there, write "
            "/ as %2F, ? as %3F and # as %23."
        )
    if len(text) > MAX_LENGTH:
        raise UserError(f"An address may have {MAX_LENGTH:,} characters.")
    key, parameters = "", []
    for name, value in parse_qsl(parts.query):
        if _KEY.fullmatch(name):
            key = value
        elif _SECRET.search(name):
            raise UserError("A key in the address must be named api_key, so that it stays hidden.")
        else:
            parameters.append((name, value))
    place = (f"[{host}]" if ":" in host else host) + (f":{parts.port}" if parts.port else "")
    url = f"{parts.scheme}://{place}{quote(parts.path.rstrip('/'), safe='/%*,:')}"
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    return Address(f"{url}?{urlencode(parameters)}" if parameters else url, user, password, key)
