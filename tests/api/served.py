"""Get a token from a running site, as its first admin would."""

import re

import requests

from tests.running import PASSWORD


def staff_token(url, setup_link):
    browser = requests.Session()

    def submit(address, **form):
        browser.get(address)
        headers = {"X-CSRFToken": browser.cookies["termgrove-csrf"]}
        return browser.post(address, form, headers=headers).text

    submit(setup_link, username="admin", password1=PASSWORD, password2=PASSWORD)
    return re.search(r"tg_\w+", submit(f"{url}/tokens/", name="test", scope="full"))[0]
