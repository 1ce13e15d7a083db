"""Who may call a route: a token, a member of staff with the permission, or the public."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from ninja.errors import AuthenticationError, AuthorizationError
from ninja.security import APIKeyCookie, HttpBearer

from dashboard.api import rate_limit, tokens
from importer.search.selection import Audience

PUBLIC = "public"


class BearerToken(HttpBearer):
    openapi_description = "Made by `jobmill token create NAME`."

    def authenticate(self, request: HttpRequest, token: str) -> str:
        if not (found := tokens.authenticate(token.strip())):
            raise AuthenticationError(message="The token is unknown or revoked")
        if request.method != "GET" and not found.can_write:
            raise AuthorizationError(message="The token is read-only")
        return f"token:{found.pk}"


class StaffLogin(APIKeyCookie):
    openapi_description = "The dashboard's login."
    param_name = settings.SESSION_COOKIE_NAME

    def __init__(self, permission: str, *, or_public: bool) -> None:
        super().__init__()
        self.permission, self.or_public = permission, or_public

    def __call__(self, request: HttpRequest) -> Any:
        if request.user.is_staff and request.user.has_perm(self.permission):
            return super().__call__(request)  # It checks the CSRF token.
        if self.or_public and settings.API_PUBLIC_LISTINGS:
            rate_limit.count(request)
            return PUBLIC
        if request.user.is_authenticated:
            raise AuthorizationError(
                message=f"This needs a staff login with the permission {self.permission}"
            )
        raise AuthenticationError(message="Send a token in the header 'Authorization: Bearer ...'")

    def authenticate(self, request: HttpRequest, key: str | None) -> str:
        return f"user:{request.user.pk}"


def requires(permission: str, *, or_public: bool = False) -> list[Any]:
    """A route's `auth`. It leaves a name for the caller in `request.auth`."""
    return [BearerToken(), StaffLogin(permission, or_public=or_public)]


def caller(request: HttpRequest) -> str:
    """The caller's name: "token:ID", "user:ID" or PUBLIC."""
    return str(request.auth)  # type: ignore[attr-defined]


def audience(request: HttpRequest) -> Audience:
    """No route shows a hidden listing, so a member of staff sees what a token sees."""
    return Audience.PUBLIC if caller(request) == PUBLIC else Audience.TOKEN
