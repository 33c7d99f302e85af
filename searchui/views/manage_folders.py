"""Follow a folder on the server, or stop. Other staff may not choose what the server reads."""

from pathlib import Path

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from searchui.accounts import access
from searchui.errors import UserError
from searchui.loading import following


@access.staff_only
@require_POST
def follow(request: HttpRequest, name: str) -> HttpResponse:
    if not getattr(request.user, "is_superuser", False):
        raise PermissionDenied
    collection = access.get_collection(request.user, name)
    if stop := request.POST.get("stop"):
        for folder in collection.folders.all():
            if str(folder.pk) == stop:
                folder.delete()
                messages.success(request, f"{folder} is no longer followed. Its documents stay.")
        return redirect("manage", name)
    lines = request.POST.get("exclude", "").replace("\0", "").splitlines()
    exclude = [glob for line in lines if (glob := line.strip())]
    try:
        following.follow(collection, Path(request.POST.get("folder", "").strip()), exclude)
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "The folder is followed. Its first sync is about to start.")
    return redirect("manage", name)
