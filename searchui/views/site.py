"""The home page and the health check."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache

from searchui.accounts import access, links
from searchui.jobs import queue
from searchui.operations import readiness, stores


def home(request: HttpRequest) -> HttpResponse:
    shelves = [(each, queue.active_job(each)) for each in access.readable(request.user)]
    context = {"shelves": shelves, "needs_admin": not links.has_admin()}
    return render(request, "home.html", context)


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    readiness.wait_until_warm()
    health = stores.health()
    is_well = set(health.values()) == {"ok"}
    answer = {"status": "ok" if is_well else "down", **health}
    return JsonResponse(answer, status=200 if is_well else 503)


urlpatterns = [path("", home, name="home"), path("healthz", healthz, name="healthz")]
