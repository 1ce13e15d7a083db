"""Who may read a channel's file, and how it is answered."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils import timezone
from django.utils.cache import get_conditional_response, patch_vary_headers
from django.utils.crypto import constant_time_compare
from django.utils.http import http_date
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from dashboard.api import tokens
from dashboard.channels import transfer
from importer.publish.channels.models import Channel
from importer.publish.files.catalogue import NoSuchFile, path_of
from importer.publish.files.writing import ChannelFile
from importer.search.errors import SelectionError

logger = logging.getLogger(__name__)

RETRY_SECONDS = 30


class Body:
    """Django closes a response's content when the request ends, even if the reader left before it began."""

    def __init__(self, pieces: Iterator[bytes], close: Callable[[], None]) -> None:
        self._pieces, self.close = pieces, close

    def __iter__(self) -> Iterator[bytes]:
        return self._pieces


@csrf_exempt
@require_safe
def channel_file(request: HttpRequest, name: str, file_name: str) -> HttpResponseBase:
    try:
        channel = Channel.objects.find(name)
        has_secret = bool(channel and constant_time_compare(request.GET.get("key", ""), channel.secret))
        # The caller is looked at even if there is no channel, so that a private one is answered alike.
        if not (has_secret or (channel and channel.public) or _may_read_any(request)) or not channel:
            return _refusal("There is no such channel.", 404)
        with ExitStack() as held:
            return _answer(request, ChannelFile(channel, file_name), held, has_secret)
    except NoSuchFile as error:
        return _refusal(str(error), 404)
    except (DatabaseError, InterfaceError, SelectionError) as error:
        logger.error("The file %s of the channel %s cannot be made: %s", file_name, name, error)
        return _refusal("This file cannot be made just now.", 503)


def _may_read_any(request: HttpRequest) -> bool:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return bool(tokens.authenticate(secret.strip()))
    return request.user.is_staff and request.user.has_perm("publish.view_channel")


def _answer(request: HttpRequest, file: ChannelFile, held: ExitStack, has_secret: bool) -> HttpResponseBase:
    held.callback(file.close)
    headers, changed_at = _headers(file), int(file.changed_at.timestamp())
    response: HttpResponseBase | None = get_conditional_response(request, headers["ETag"], changed_at)
    if not response:
        is_sent = request.method == "GET"
        if is_sent and file.count > transfer.MANY_LISTINGS:
            if not transfer.slots.take():
                return _refusal("Too many long files are being sent just now.", 503)
            held.callback(transfer.slots.give_back)
        # A file names itself with the secret only to a reader who has it already.
        pieces = file.pieces(
            lambda name: request.build_absolute_uri(path_of(file.channel, name, with_secret=has_secret))
        )
        if transfer.accepts_gzip(request):
            pieces, headers["Content-Encoding"] = transfer.gzipped(pieces), "gzip"
        transfer.drop_if_stalled(request)
        body = Body(pieces if is_sent else iter(()), held.pop_all().close)
        response = StreamingHttpResponse(body, content_type=file.layout.content_type)
    for header, value in headers.items():
        response[header] = value
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


def _headers(file: ChannelFile) -> dict[str, str]:
    # The tag is weak, since the same text can be sent with or without compression.
    headers = {"ETag": f'W/"{file.tag}"'}
    if file.changed_at <= timezone.now():
        headers["Last-Modified"] = http_date(file.changed_at.timestamp())
    if file.name.endswith(".csv"):
        headers["Content-Disposition"] = f'attachment; filename="{file.channel.name}.csv"'
    if file.channel.public:
        return headers | {"Cache-Control": "public, no-cache", "Access-Control-Allow-Origin": "*"}
    return headers | {"Cache-Control": "private, no-cache"}


def _refusal(reason: str, status: int) -> HttpResponse:
    headers = {"Cache-Control": "no-store"} | ({"Retry-After": str(RETRY_SECONDS)} if status == 503 else {})
    return HttpResponse(f"{reason}\n", "text/plain; charset=utf-8", status, headers=headers)
