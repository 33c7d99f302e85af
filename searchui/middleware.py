"""Turn the errors that a user can act on into plain pages."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from searchui.errors import UserError


class PlainErrorsMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, UserError):
            response = render(request, "error.html", {"message": error}, status=error.status)
            for name, value in getattr(error, "headers", {}).items():
                response[name] = value
            return response
        return None
