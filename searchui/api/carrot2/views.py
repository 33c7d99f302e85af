"""`POST /service/cluster` and `GET /service/list`."""

import time
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.gzip import GZipMiddleware
from django.urls import re_path
from django.utils.decorators import decorator_from_middleware
from django.views.decorators.csrf import csrf_exempt

import clustering
from searchui.accounts import access, shares
from searchui.api import auth, bodies, errors
from searchui.api.carrot2 import requests
from searchui.api.carrot2.parameters import ALGORITHMS
from searchui.errors import UserError
from searchui.search import categorising
from searchui.search.dictionaries import Allowance, Dictionary

# Any page may call: these endpoints read no collection and accept no cookie.
CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Origin, X-Requested-With, Content-Type, Accept",
}


class Compression(GZipMiddleware):
    def process_response(self, request: HttpRequest, response: Any) -> Any:
        small = len(response.content) < 1024
        return response if small else super().process_response(request, response)


def cluster(request: HttpRequest) -> dict[str, Any]:
    received = time.perf_counter()
    documents, algorithm, parameters, language = requests.read(request)
    shares.reserve_for(len(request.body))
    started = time.perf_counter()
    count = parameters.get(algorithm.count_key, algorithm.default_count)
    query = parameters.get("queryHint", "")
    # As in Carrot2, Lingo's count is a factor, k-means' is a target and STC's is a mere limit.
    factor = count / algorithm.default_count if "desiredClusterCount" in parameters else 1
    with errors.blame("parameters.dictionaries"):
        options = clustering.Options(
            granularity=categorising.granularity_for(factor),
            max_clusters=count,
            **_filters(parameters.get("dictionaries", {})),
        )
        if "clusterCount" in parameters:
            categories = categorising.categorise_into(count, documents, query, language, options)
        else:
            categories = clustering.cluster(documents, query, language, options)
    answer: dict[str, Any] = {
        "clusters": [
            {
                "labels": category.labels[: algorithm.labels],
                "documents": category.documents,
                "clusters": [],
                "score": category.score,
            }
            for category in sorted(categories, key=lambda category: -len(category.documents))
        ]
    }
    if _flag(request, "serviceInfo"):
        now = time.perf_counter()
        answer["serviceInfo"] = {
            "clusteringTimeMillis": round((now - started) * 1000),
            "requestHandlingTimeMillis": round((now - received) * 1000),
        }
    return answer


def offer(request: HttpRequest) -> dict[str, Any]:
    languages = sorted(requests.LANGUAGE_CODES)
    return {"algorithms": dict.fromkeys(ALGORITHMS, languages), "templates": requests.TEMPLATES}


def _filters(dictionaries: dict[str, Any]) -> dict[str, Any]:
    allowance, filters = Allowance(), dict[str, Any]()
    if groups := dictionaries.get("wordFilters"):
        words = Dictionary(groups, allowance)
        filters["reject_word"] = lambda word: words(word.lower())
    if groups := dictionaries.get("labelFilters"):
        filters["reject_label"] = Dictionary(groups, allowance)
    return filters


def _flag(request: HttpRequest, name: str) -> bool:
    return request.GET.get(name, "no").lower() in ("", "true", "yes", "on", "enabled")


def _endpoint(answer: Callable[[HttpRequest], dict[str, Any]], *methods: str) -> access.View:
    allow = ", ".join([*methods, "OPTIONS"])

    @csrf_exempt
    @decorator_from_middleware(Compression)
    def view(request: HttpRequest, secret: str | None = None) -> HttpResponse:
        if request.method == "OPTIONS":
            return HttpResponse(headers={**CORS, "Allow": allow})
        try:
            if request.method not in methods:
                raise errors.ApiError(f"Use {methods[0]}.", status=405, Allow=allow)
            auth.admit_carrot2_client(request, secret)
            bodies.allow_chunks(request)
            return _json(answer(request), indent=_flag(request, "indent"))
        except Exception as error:
            return errors.error_response(request, error, _as_carrot2_error)

    return view


def _as_carrot2_error(told: UserError) -> JsonResponse:
    body = {"type": "BAD_REQUEST" if told.status < 500 else "UNHANDLED_ERROR", "message": str(told)}
    # Java clients refuse keys that they do not know, so the field takes the exception's place.
    if field := getattr(told, "field", None):
        body["exception"] = field
    return _json(body, indent=True)


def _json(body: dict[str, Any], indent: bool) -> JsonResponse:
    return JsonResponse(
        body,
        content_type="application/json; charset=UTF-8",
        headers=CORS,
        json_dumps_params={"indent": 2} if indent else {"separators": (",", ":")},
    )


urlpatterns = [
    re_path(f"^{prefix}service/{name}(?:/.*)?$", view, name=f"carrot2-{name}")
    for prefix in ("", "t/(?P<secret>[^/]+)/")
    for name, view in (
        ("cluster", _endpoint(cluster, "POST")),
        ("list", _endpoint(offer, "GET", "HEAD")),
    )
]
