"""Download the file that a document came from."""

import os
from contextlib import ExitStack

from django.http import FileResponse, Http404, HttpRequest
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from searchui.accounts import access, shares
from searchui.loading import originals

LARGEST_KEY = 2**63 - 1
COSTLY_BYTES = 20_000_000  # a download keeps a thread for as long as it lasts


@require_safe
@never_cache
def download(request: HttpRequest, name: str, key: int) -> FileResponse:
    collection = access.get_collection(request.user, name)
    if key > LARGEST_KEY or not (found := originals.open_original(collection, key)):
        raise Http404
    file, filename = found
    with ExitStack() as refused:
        refused.enter_context(file)
        if os.fstat(file.fileno()).st_size > COSTLY_BYTES:
            shares.reserve()
        refused.pop_all()
    # Whatever it holds, a browser must not run it as a page or a script of this site.
    return FileResponse(
        file,
        as_attachment=True,
        filename="".join(filter(str.isprintable, filename)),
        content_type="application/octet-stream",
        headers={
            "X-Content-Type-Options": "nosniff",
            "Content-Security-Policy": "sandbox; default-src 'none'",
        },
    )


urlpatterns = [path("c/<name>/d/<int:key>/original/", download, name="original")]
