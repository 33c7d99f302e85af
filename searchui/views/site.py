"""The home page and the health check."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path

from searchui import access
from searchui.models import Collection
from searchui.services import readiness


def home(request: HttpRequest) -> HttpResponse:
    return render(request, "home.html", {"collections": access.readable(request.user)})


def healthz(request: HttpRequest) -> HttpResponse:
    readiness.wait_until_warm()
    Collection.objects.exists()
    return JsonResponse({"status": "ok"})


urlpatterns = [path("", home, name="home"), path("healthz", healthz, name="healthz")]
