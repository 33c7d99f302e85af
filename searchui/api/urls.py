"""Put the API together, so that everything under /api/ answers in JSON."""

from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import include, path, re_path, resolve
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.parser import Parser

from searchui.accounts import access, throttle
from searchui.api import (
    analysis,
    auth,
    bodies,
    cluster,
    collections,
    documents,
    jobs,
    outside,
    search,
    terms,
    topic_edits,
    topics,
)
from searchui.api.errors import ApiError, error_response


class BodyParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return bodies.parse(request)


class Api(NinjaAPI):
    _description: OpenAPISchema | None = None

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **kwargs: Any) -> OpenAPISchema:
        """Say what Ninja cannot: one token serves for all, and all errors look alike."""
        if self._description:
            return self._description
        schema = super().get_openapi_schema(**kwargs)
        schema["components"]["securitySchemes"] = {"token": auth.anyone.openapi_security_schema}
        for operations in schema["paths"].values():
            for operation in operations.values():
                optional = operation["security"] != [{auth.Staff.__name__: []}]
                operation["security"] = [{"token": []}, {}] if optional else [{"token": []}]
                error = operation["responses"].pop(400)
                operation["responses"]["default"] = error | {"description": "An error"}
        self._description = schema
        return schema


class Docs(Swagger):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> Any:
        return render(request, "api/docs.html", {"api": api})


api = Api(
    title="Termgrove API",
    version="1",
    description="Search collections, keep their documents up to date, and categorise any list.",
    urls_namespace="api",
    auth=auth.anyone,
    parser=BodyParser(),
    docs=Docs(),
    docs_decorator=lambda view: require_safe(throttle.throttled(view)),
)
for module in (
    search,
    topics,
    topic_edits,
    analysis,
    terms,
    cluster,
    collections,
    documents,
    jobs,
    outside,
):
    api.add_router("", module.router)
for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, error_response)  # type: ignore[arg-type]


def _in_json(view: access.View) -> access.View:
    @csrf_exempt  # `auth` checks it, for callers that are known by their cookie
    @wraps(view)
    def wrapped(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        bodies.allow_chunks(request)
        response = view(request, **kwargs)
        if response.status_code == 405:
            allow = ", ".join(sorted(response["Allow"].split(", ")))
            return error_response(request, ApiError(f"Use {allow}.", status=405, Allow=allow))
        return response

    return wrapped


@csrf_exempt
def _unmatched(request: HttpRequest) -> HttpResponseBase:
    """Forgive a trailing slash, without the redirect that would lose a POST's body."""
    if (bare := request.path_info.rstrip("/")) == "/api":
        return redirect("api:openapi-view")
    if (match := resolve(bare)).func is not _unmatched:
        return match.func(request, **match.kwargs)
    return error_response(request, Http404("There is no such call. /api/docs lists them."))


_patterns, _app, _namespace = api.urls
for pattern in _patterns:
    pattern.callback = _in_json(pattern.callback)  # type: ignore[arg-type]

urlpatterns = [
    re_path(r"^api/?\Z", _unmatched),
    path("api/", (_patterns, _app, _namespace)),
    re_path(r"^api/", _unmatched),
    path("", include("searchui.api.carrot2.views")),
]
