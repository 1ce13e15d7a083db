"""The envelope around every answer, failures included."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase

from scheduler.process.console import json_value

PREFIX = "/api/"


def success(data: object, status: int = 200, headers: dict[str, str] | None = None) -> JsonResponse:
    return _json({"success": True, "data": data}, status, headers)


def failure(message: str, status: int, headers: dict[str, str] | None = None) -> JsonResponse:
    return _json({"success": False, "error": message}, status, headers)


def _json(body: dict[str, object], status: int, headers: dict[str, str] | None) -> JsonResponse:
    return JsonResponse(body, status=status, headers=headers, json_dumps_params={"default": json_value})


def envelope_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """Wraps the failures that Django itself answers, such as an unknown route or a wrong method."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        is_bare = response.status_code >= 400 and not isinstance(response, JsonResponse)
        if is_bare and request.path_info.startswith(PREFIX):
            response.content = failure(response.reason_phrase.capitalize(), response.status_code).content
            response["Content-Type"] = "application/json"
            response["Content-Length"] = len(response.content)
        return response

    return middleware
