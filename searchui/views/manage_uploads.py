"""From dropped files, through their preview, to a queued load."""

from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from searchui.accounts import access
from searchui.errors import UserError
from searchui.ingest import Correction
from searchui.jobs import queue
from searchui.loading import collections, forecasts, uploads
from searchui.models import Collection
from searchui.models.jobs import Job, Upload
from searchui.views.upload_forms import LoadForm, column_forms

JOBS_SHOWN = 20


@csrf_exempt  # the check reads the whole body, so it comes after those of the user and the size
@access.staff_only
@require_POST
def upload(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name)
    if int(request.headers.get("Content-Length") or 0) > uploads.MAX_BYTES:
        raise UserError(uploads.TOO_LARGE)
    return _receive(request, collection)


@csrf_protect
def _receive(request: HttpRequest, collection: Collection) -> HttpResponse:
    if not (files := request.FILES.getlist("files")):
        raise UserError("Choose one or more files first.")
    for file in files:
        uploads.receive(collection, file.name or "upload", file)
    return redirect("manage", collection.name)


@access.staff_only
def overview(request: HttpRequest, name: str) -> HttpResponse:
    collection = access.get_collection(request.user, name, outside=True)
    if collection.is_outside:
        return redirect("manage-source", name)
    waiting = list(uploads.waiting(collection))
    if request.method != "POST":
        return _page(request, collection, _load_form(collection, waiting))

    shown = [each for each in waiting if str(each.pk) in request.POST.getlist("upload")]
    if not shown:
        return redirect("manage", name)
    _apply_corrections(shown, request.POST)
    if removed := request.POST.get("discard"):
        for each in shown:
            if removed in ("all", str(each.pk)):
                uploads.remove(each)
        return redirect("manage", name)
    if "load" not in request.POST:
        form = _load_form(collection, waiting, request.POST, bound=False)
        return _page(request, collection, form)

    form = _load_form(collection, shown, request.POST, bound=True)
    for each in shown:
        if any(table["ambiguous_date"] for table in each.preview["tables"]):
            form.add_error(None, f"{each.name}: say what its dates mean before you load it.")
    if not form.is_valid():
        return _page(request, collection, form)
    if (language := form.cleaned_data["language"]) != collection.language:
        collections.update(collection, language=language)
    return redirect("job", name, uploads.submit(collection, shown, form.updates()).pk)


def _apply_corrections(shown: list[Upload], data: Any) -> None:
    corrections: dict[Upload, list[Correction]] = {}
    for form in column_forms(shown, data):
        if correction := form.correction():
            for table in form.tables:
                corrections.setdefault(table.upload, []).append(correction)
    for each, made in corrections.items():
        uploads.correct(each, made)


def _load_form(
    collection: Collection, waiting: list[Upload], data: Any = None, bound: bool = False
) -> LoadForm:
    guesses = Counter(each.preview["language"] for each in waiting if each.preview["tables"])
    undecided = not collection.size and collection.language == Collection().language
    guess = guesses.most_common(1)[0][0] if guesses and undecided else None
    initial = {"language": guess or collection.language, **(data.dict() if data else {})}
    until = forecasts.deadline()
    earlier = {
        each: {
            name: forecasts.forecast(each, name, until) for name in uploads.names_to_update(each)
        }
        for each in waiting
    }
    return LoadForm(earlier, data if bound else None, initial=initial)


def _page(request: HttpRequest, collection: Collection, form: LoadForm) -> HttpResponse:
    # An index that caught up by itself is no news.
    jobs = collection.jobs.exclude(kind=Job.Kind.INDEX, state=Job.State.DONE)
    waiting = list(uploads.waiting(collection))
    context = {
        "collection": collection,
        "job": queue.active_job(collection),
        "jobs": jobs.order_by("-pk")[:JOBS_SHOWN],
        "uploads": waiting,
        "tables": column_forms(waiting),
        "folders": collection.folders.all(),
        "form": form,
        "limits": {
            "bytes": uploads.MAX_BYTES,
            "files": uploads.MAX_FILES,
            "text": uploads.TOO_LARGE,
        },
    }
    return render(request, "manage/overview.html", context)
