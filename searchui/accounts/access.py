"""Who may read and change what. Every page and API call gets its collection here."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase

from searchui.models import Collection

View = Callable[..., HttpResponseBase]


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


def get_collection(user: Any, name: str) -> Collection:
    """Return a collection, with one answer for those that are missing and those that are hidden."""
    collection = readable(user).filter(name=name).first() if name.isprintable() else None
    if collection is None:
        raise Http404("There is no such collection.")
    return collection


def can_manage(user: Any) -> bool:
    """Staff read every collection, and they alone load, edit and delete."""
    return bool(user.is_active and user.is_staff)


def staff_only(view: View) -> View:
    """Refuse others before the view looks anything up, so that the refusal tells them nothing."""

    @wraps(view)
    @login_required
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not can_manage(request.user):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded


def client_address(request: HttpRequest) -> str:
    """Return the caller's address, trusting only what our own proxies appended."""
    hops = [hop.strip() for hop in request.headers.get("X-Forwarded-For", "").split(",") if hop]
    if 0 < settings.PROXIES <= len(hops):
        return hops[-settings.PROXIES]
    return request.META.get("REMOTE_ADDR", "")
