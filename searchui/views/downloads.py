"""Responses that a browser saves as files."""

from typing import TypeVar

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header

from searchui.search import exports

Response = TypeVar("Response", bound=HttpResponseBase)


def exported(entries: list[exports.Entry], filename: str, suffix: str) -> HttpResponse:
    if suffix not in exports.FORMATS:
        raise Http404
    _, media_type, write = exports.FORMATS[suffix]
    return attachment(HttpResponse(write(entries), media_type), f"{filename}.{suffix}")


def attachment(response: Response, filename: str) -> Response:
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response
