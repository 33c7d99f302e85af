"""Responses that a browser saves as files."""

from collections.abc import Iterable
from typing import TypeVar

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from searchui.search import exports, spreadsheets

Response = TypeVar("Response", bound=HttpResponseBase)

TABLE_FORMATS = {"csv": spreadsheets.to_csv, "xlsx": spreadsheets.to_xlsx}


def file_name(*words: str) -> str:
    return slugify(" ".join(words), allow_unicode=True)[:80]


def exported(results: list[exports.Entry], filename: str, suffix: str) -> HttpResponse:
    _, media_type, write = _format(suffix)
    response = HttpResponse(write(exports.of_results(results)), media_type)
    return attachment(response, f"{filename}.{suffix}")


def streamed(export: exports.Export, filename: str, suffix: str) -> StreamingHttpResponse:
    _, media_type, write = _format(suffix)
    return attachment(StreamingHttpResponse(write(export), media_type), f"{filename}.{suffix}")


def tabled(rows: Iterable[spreadsheets.Row], filename: str, suffix: str) -> HttpResponse:
    if suffix not in TABLE_FORMATS:
        raise Http404
    response = HttpResponse(TABLE_FORMATS[suffix](rows), _format(suffix).media_type)
    return attachment(response, f"{filename}.{suffix}")


def attachment(response: Response, filename: str) -> Response:
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response


def _format(suffix: str) -> exports.ExportFormat:
    if suffix not in exports.FORMATS:
        raise Http404
    return exports.FORMATS[suffix]
