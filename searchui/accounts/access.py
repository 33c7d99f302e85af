"""Who may read and change what. Every page and API call gets its collection here."""

import ipaddress
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from searchui.models import Collection

View = Callable[..., HttpResponseBase]

_WITH_PORT = re.compile(r"^\[(.*)\](?::\d+)?$|^([^:]*|(?:.*:)?[\d.]+\.\d+):\d+$")


def readable(user: Any) -> QuerySet[Collection]:
    """Return the collections that the user, who may be anonymous, can read."""
    if can_manage(user):
        return Collection.objects.all()
    allowed = Q(access=Collection.Access.PUBLIC)
    if user.is_active:
        shared = Collection.objects.filter(groups__user=user)
        allowed |= Q(access=Collection.Access.USERS)
        allowed |= Q(access=Collection.Access.PRIVATE, pk__in=shared)
    return Collection.objects.filter(allowed)


def get_collection(user: Any, name: str, outside: bool = False) -> Collection:
    """Return a collection, with one answer for those that are missing and those that are hidden.

    A page or call is absent for an outside collection, unless it says that it works with one.
    """
    collection = readable(user).filter(name=name).first() if name.isprintable() else None
    if collection is None:
        raise Http404("There is no such collection.")
    if not outside and collection.is_outside:
        raise Http404("This needs stored documents, and the collection's come from elsewhere.")
    return collection


def can_manage(user: Any) -> bool:
    """Staff read every collection, and they alone load, edit and delete."""
    return bool(user.is_active and user.is_staff)


def signed_in(view: View) -> View:
    """Send a stranger to sign in, and from there to a page: a form's target is none."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, *args, **kwargs)
        page = request.get_full_path()
        if request.method == "POST":
            messages.warning(request, "You were signed out, so nothing was saved. Try again.")
            page = request.headers.get("Referer") or reverse("home")  # signing in checks its host
        response = redirect_to_login(page)
        return (
            HttpResponseClientRedirect(response.url)
            if request.headers.get("HX-Request")
            else response
        )

    return guarded


def staff_only(view: View) -> View:
    """Refuse others before the view looks anything up, so that the refusal tells them nothing."""

    @wraps(view)
    @signed_in
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not can_manage(request.user):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded


def client_address(request: HttpRequest) -> str:
    """Return the caller's address, trusting only what our own proxies appended."""
    hops = [hop.strip() for hop in request.headers.get("X-Forwarded-For", "").split(",") if hop]
    if 0 < settings.PROXIES <= len(hops):
        return _WITH_PORT.sub(r"\1\2", hops[-settings.PROXIES])
    return request.META.get("REMOTE_ADDR", "")


def client_network(request: HttpRequest) -> str:
    """Return what limits go by. One IPv6 subscriber has a whole /64 to send from."""
    address = client_address(request)
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Address(parsed.packed[:8] + bytes(8)))
