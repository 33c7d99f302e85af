"""Who is calling: a token's user, the browser's user, or a stranger."""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, QueryDict
from ninja.security.http import HttpAuthBase
from ninja.utils import check_csrf

from searchui import environment
from searchui.accounts import access, throttle, tokens
from searchui.api.errors import ApiError
from searchui.models.tokens import Token


class Caller(HttpAuthBase):
    """Sets `request.user`, and counts the request. It runs before anything is read or looked up."""

    openapi_scheme = "bearer"
    openapi_description = "Make one under “API tokens” in your account's menu."

    def __call__(self, request: HttpRequest) -> Any:
        if (secret := _bearer(request)) is not None:
            token = _token(request, secret)
            if token.scope != Token.Scope.FULL:
                raise _forbidden("This token is good for the Carrot2 endpoints only.")
            request.user = token.user
        else:
            throttle.count(request, request.user)
            request.POST = QueryDict()  # or the CSRF check would read a form's files
            if request.user.is_authenticated and check_csrf(request):
                raise _forbidden("A signed-in browser must send its CSRF token.", "X-CSRFToken")
        self.admit(request)
        return request.user

    def admit(self, request: HttpRequest) -> None:
        """Anyone may call. What they then see is up to `access`."""


class KnownCaller(Caller):
    def admit(self, request: HttpRequest) -> None:
        if not request.user.is_authenticated:
            _require_local(request)


class Staff(Caller):
    def admit(self, request: HttpRequest) -> None:
        if not request.user.is_authenticated:
            raise _unknown("This needs the token of a member of staff.")
        if not access.can_manage(request.user):
            raise _forbidden("Only staff may do this.")


anyone, known, staff = Caller(), KnownCaller(), Staff()


def admit_carrot2_client(request: HttpRequest, path_secret: str | None = None) -> None:
    """Those clients send no headers of their own, so a token may also come in the path."""
    if path_secret is not None:
        if _token(request, path_secret).scope != Token.Scope.CARROT2:
            raise _forbidden("Addresses get logged, so only a Carrot2 token is accepted in one.")
    elif (secret := _bearer(request)) is not None:
        _token(request, secret)
    else:
        throttle.count(request, AnonymousUser())
        _require_local(request)


def _require_local(request: HttpRequest) -> None:
    # The settings cannot tell where another WSGI server listens, so check the peer as well.
    if not (settings.LOCAL_ONLY and environment.is_loopback(access.client_address(request))):
        raise _unknown("This site needs a token. Make one under “API tokens” in its menu.")


def _bearer(request: HttpRequest) -> str | None:
    scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def _token(request: HttpRequest, secret: str) -> Token:
    token = tokens.find(secret)
    throttle.count(request, token.user if token else AnonymousUser())
    if not token:
        raise _unknown("The token is wrong or was revoked.")
    return token


def _unknown(message: str) -> ApiError:
    return ApiError(message, "Authorization", 401, WWW_Authenticate="Bearer")


def _forbidden(message: str, field: str = "Authorization") -> ApiError:
    return ApiError(message, field, 403)
