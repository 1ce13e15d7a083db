"""Finds the client's address behind reverse proxies, once, for everything that limits or locks out by it."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def client_address_middleware(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        # Each proxy appends its caller. Whatever stands further left, the client may have made up.
        callers = request.META.pop("HTTP_X_FORWARDED_FOR", "").split(",")
        if 0 < settings.PROXY_COUNT <= len(callers):
            with suppress(ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(callers[-settings.PROXY_COUNT].strip()))
        return get_response(request)

    return respond
