"""Short forms for calling the API in tests."""

import json

from django.test import Client

from searchui.accounts import tokens


def client_of(user, scope="full"):
    """A program: it has a token and no cookies, and nothing excuses it from CSRF checks."""
    headers = {"Authorization": f"Bearer {tokens.create(user, 'test', scope)}"}
    return Client(enforce_csrf_checks=True, headers=headers)


def send(client, path, body, method="POST", **more):
    data = body if isinstance(body, str | bytes) else json.dumps(body)
    return client.generic(method, path, data, "application/json", **more)


def refusal(response):
    """Return an error's status and field, having checked its form."""
    assert response.json().keys() == {"message", "field"}
    assert response.json()["message"].endswith(".")
    return response.status_code, response.json()["field"]
