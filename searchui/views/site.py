"""The home page and the health check."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path

from searchui import access, tasks
from searchui.models import Collection
from searchui.services import accounts, readiness


def home(request: HttpRequest) -> HttpResponse:
    shelves = [(each, tasks.active_job(each)) for each in access.readable(request.user)]
    context = {"shelves": shelves, "needs_admin": not accounts.has_admin()}
    return render(request, "home.html", context)


def healthz(request: HttpRequest) -> HttpResponse:
    readiness.wait_until_warm()
    Collection.objects.exists()
    return JsonResponse({"status": "ok"})


urlpatterns = [path("", home, name="home"), path("healthz", healthz, name="healthz")]
