"""Somebody who uses a running site over HTTP, and keeps its cookies."""

import re

import requests

from tests.running import PASSWORD


class Visitor(requests.Session):
    """Takes paths on `site`, which may be changed, as a load balancer would."""

    def __init__(self, site):
        super().__init__()
        self.site, self.trust_env = site, False

    def request(self, method, url, **options):
        address = self.site.url + url if url.startswith("/") else url
        self.headers["X-CSRFToken"] = self.cookies.get("termgrove-csrf")
        return super().request(method, address, **{"timeout": 60, **options})

    def become_admin(self, link):
        self.get(link).raise_for_status()
        form = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD}
        response = self.post(link, data=form)
        assert "You are the admin" in response.text
        return response

    def json(self, path, method="GET", **body):
        response = self.request(method, path, json=body or None)
        assert response.ok, response.text
        return response.json()


def staff_token(site):
    """Become a new site's first admin, and return an API token made on its page."""
    admin = Visitor(site)
    admin.become_admin(site.setup_link())
    page = admin.post("/tokens/", data={"name": "test", "scope": "full"})
    return re.search(r"tg_\w+", page.text)[0]
