import re

import pytest
from django.contrib.auth.models import AnonymousUser, Group
from django.urls import URLResolver, get_resolver

from searchui import terms
from searchui.accounts import access
from searchui.jobs import queue
from searchui.jobs.progress import no_progress
from searchui.models import Collection
from tests.corpus import records


def test_who_reads_what(load, reader, staff, django_user_model):
    member = django_user_model.objects.create_user("member")
    group = Group.objects.create(name="chemists")
    member.groups.add(group, Group.objects.create(name="others"))
    for level in ("public", "users", "private"):
        Collection.objects.create(name=level, access=level)
    Collection.objects.create(name="shared").groups.set(Group.objects.all())

    def names(user):
        return [collection.name for collection in access.readable(user)]

    assert names(AnonymousUser()) == ["public"]
    assert names(reader) == ["public", "users"]
    assert names(member) == ["public", "shared", "users"]
    assert names(staff) == ["private", "public", "shared", "users"]
    staff.is_active = False
    assert names(staff) == ["public"]


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def address(route, name, number):
    """Fill a route's parameters with the collection's name and things that exist in it."""
    values = {"name": name, "term": "planet", "suffix": "csv", "format": "csv"}
    filled = re.sub(
        r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>",
        lambda match: values.get(match[1] or match[2], str(number)),
        route,
    )
    return "/" + re.sub(r"[$^?\\]", "", filled)


@pytest.mark.parametrize("signed_in", [False, True])
def test_no_address_tells_an_outsider_anything_of_a_private_collection(
    client, load, reader, signed_in
):
    hidden = load(records(), "hush-hush", access="private", title="Top secret")
    terms.build_tree(hidden, no_progress)
    job = queue.enqueue(hidden, "index")

    def answers():
        seen = {}
        for route in routes():
            for method in ("get", "post", "put", "patch", "delete"):
                for number in {1, job.pk}:
                    if signed_in:
                        client.force_login(reader)
                    url = address(route, "hush-hush", number) + "?q=mercury"
                    response = getattr(client, method)(
                        url,
                        {} if method == "get" else "{}",
                        **({} if method == "get" else {"content_type": "application/json"}),
                    )
                    body = re.sub(rb"[A-Za-z0-9]{64}", b"", response.getvalue())
                    seen[method, url] = (response.status_code, response.get("Location"), body)
        return seen

    present = answers()
    assert hidden.documents.count() == len(records())
    hidden.delete()
    assert present == answers()
    assert present["get", "/c/hush-hush/?q=mercury"][0] == 404
    assert not [url for url, (status, _, _) in present.items() if status >= 500]


def test_a_hidden_collection_is_a_missing_one_and_signing_in_leads_back_to_it(client, load):
    load(records(1), "hidden", access="private")
    assert client.get("/c/hidden/?q=x").content == client.get("/c/missing/?q=x").content
    link = "http://testserver/c/hidden/?q=x"
    assert f'name="next" value="{link}"' in client.get("/sign-in/", HTTP_REFERER=link).text


def test_pages_carry_a_strict_content_policy(client, db):
    policy = client.get("/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_a_loopback_site_refuses_other_host_names(client, db):
    assert client.get("/", HTTP_HOST="localhost:8000").status_code == 200
    assert client.get("/", HTTP_HOST="rebound.example").status_code == 400
