"""Every failure of an API call, as a status, a sentence and the field at fault."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, JsonResponse, UnreadablePostError
from django.utils.log import log_response
from ninja.errors import HttpError, ValidationError

from searchui.errors import UserError
from searchui.operations import outages

_NOT_AN_OBJECT = ("model_type", "model_attributes_type", "dict_type")


class ApiError(UserError):
    def __init__(
        self, message: str, field: str | None = None, status: int = 400, **headers: str
    ) -> None:
        super().__init__(message)
        self.field, self.status = field, status
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}


@contextmanager
def blame(field: str, kind: type[Exception] = UserError) -> Iterator[None]:
    """Name the field that a service's refusal is about."""
    try:
        yield
    except kind as error:
        if getattr(error, "status", 400) != 400 or getattr(error, "field", None):
            raise
        raise ApiError(str(error), field) from error


def _explain(error: BaseException) -> UserError:
    """Return what the caller may be told of any error."""
    match error:
        case UserError():
            return error
        case ValidationError(errors=[first, *_]):
            # A location starts with "query", "path" or "body", and then our name for the body.
            place = first["loc"][2:] if first["loc"][0] == "body" else first["loc"][1:]
            field = ".".join(map(str, place)) or "body"
            problem = first["msg"].removeprefix("Value error, ")
            if first["type"] in _NOT_AN_OBJECT:  # Pydantic would name our class
                problem = "Input should be a JSON object"
            return ApiError(f"{field}: {problem}.", field)
        case HttpError(__cause__=Exception() as cause):  # Ninja wraps what the parser raises
            return _explain(cause)
        case _ if isinstance(error, outages.DATABASE_ERRORS):
            return outages.database_down(error)
        case Http404():
            return ApiError(str(error), status=404)
        case RequestDataTooBig():
            limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0
            return ApiError(f"A request may have at most {limit:,} bytes.", "body", 413)
        case SuspiciousOperation() | UnreadablePostError():
            return ApiError("The request is malformed or has too many parameters.")
    return ApiError("Something went wrong on the server. Its log has the details.", status=500)


def _as_json(told: UserError) -> JsonResponse:
    return JsonResponse({"message": str(told), "field": getattr(told, "field", None)})


def error_response(
    request: HttpRequest, error: BaseException, render: Callable[..., JsonResponse] = _as_json
) -> JsonResponse:
    """Tell the caller of an error, and log it if the fault is ours."""
    told = _explain(error)
    response = render(told)
    response.status_code = told.status
    for name, value in getattr(told, "headers", {}).items():
        response[name] = value
    if told.status >= 500:
        # Left to itself Django would log the path, which may hold a token.
        route = request.resolver_match and request.resolver_match.route
        fault = error if told.status == 500 else None
        log_response("%s: %s", route, told, response=response, request=request, exception=fault)
    return response
