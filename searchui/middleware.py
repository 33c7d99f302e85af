"""Turn the errors that a user can act on into plain pages, and apply the limits on requests."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from searchui.accounts import shares, throttle
from searchui.errors import UserError
from searchui.operations.outages import DATABASE_ERRORS, database_down


class PlainErrorsMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _explained(request, error)


class CallerLimitsMiddleware:
    """Counts every request against its caller's rate, and holds a costly one's share."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        with shares.Share(request) as share:
            response = self._get_response(request)
            share.extend_to(response)
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: object) -> HttpResponse | None:
        # Views that do not go by cookies find out for themselves who is calling.
        if getattr(view, "csrf_exempt", False) or request.path_info == "/healthz":
            return None
        try:
            throttle.count(request, request.user)
        except (UserError, *DATABASE_ERRORS) as error:
            return _explained(request, error)
        return None


class FileLimitMiddleware(MiddlewareMixin):
    """The CSRF check, which follows, would write a stranger's files to disk whatever their size."""

    def process_view(self, request: HttpRequest, view: Any, *_: object) -> HttpResponse | None:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        size = request.headers.get("Content-Length", "")
        # The views that skip the check have limits of their own.
        if getattr(view, "csrf_exempt", False) or not size.isdecimal() or int(size) <= limit:
            return None
        response = _error_page(UserError(f"A form may hold {limit // 10**6} MB."), request)
        response.status_code = 413
        return response


def _explained(request: HttpRequest, error: Exception) -> HttpResponse | None:
    if isinstance(error, DATABASE_ERRORS):
        return _error_page(database_down(error), None)  # the masthead would look up the user
    return _error_page(error, request) if isinstance(error, UserError) else None


def _error_page(error: UserError, request: HttpRequest | None) -> HttpResponse:
    page = render_to_string("error.html", {"message": error}, request)
    return HttpResponse(page, status=error.status, headers=getattr(error, "headers", None))
