"""The staff's pages for collections, and the progress bar that their readers see too."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django_htmx.http import HttpResponseClientRefresh

from searchui import access, tasks


def progress(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    job, stay = tasks.active_job(collection), "stay" in request.GET
    if job is None and not stay:
        return HttpResponseClientRefresh()
    context = {"collection": collection, "job": job, "stay": stay}
    return render(request, "manage/progress.html", context)


urlpatterns = [
    path("c/<name>/progress/", progress, name="progress"),
]
