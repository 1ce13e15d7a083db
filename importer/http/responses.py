"""What a server's answer, or the lack of one, means for the import."""

import errno
import re
import socket
import ssl
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.message import Message
from email.utils import parsedate_to_datetime
from http.client import IncompleteRead
from http.client import responses as status_phrases

import requests
from requests_hardened.ip_filter import InvalidIPAddress
from urllib3.exceptions import DecodeError, InvalidChunkLength, ReadTimeoutError

from importer.errors import FeedError, cut_short
from importer.http.limits import Limits

_LONGEST_WAIT = timedelta(days=1)
_CLOCK_SKEW = timedelta(minutes=1)
_ADVICE = {
    401: ": check the feed's key or password",
    403: ": it may need a key, or may block feed readers",
    404: ": check the feed's address",
}


def check_status(response: requests.Response, now: datetime) -> None:
    """Raises FeedError unless the answer holds the document that was asked for."""
    status = response.status_code
    if status in (200, 203):
        return
    answer = f"{status} {status_phrases.get(status, '')}".strip()
    retryable = status in (202, 408, 429) or status >= 500
    wait = retry_after(response.headers.get("Retry-After", ""), now) if retryable else None
    message = f"The server answered HTTP {answer}{_ADVICE.get(status, '')}."
    raise FeedError(message, retryable=retryable, retry_after=wait, status=status)


def retry_after(header: str, now: datetime) -> float | None:
    """The seconds that a Retry-After header asks for, up to a day."""
    if re.fullmatch(r"\d+(?:\.\d+)?", header.strip(), re.ASCII):
        seconds = float(header)
    elif moment := _http_date(header):
        seconds = (moment - now).total_seconds()
    else:
        return None
    return min(max(seconds, 0), _LONGEST_WAIT.total_seconds())


def charset(response: requests.Response) -> str | None:
    # Not response.encoding, which makes up ISO-8859-1 for text/xml.
    message = Message()
    message["Content-Type"] = response.headers.get("Content-Type", "")
    return message.get_content_charset()


def etag(response: requests.Response) -> str | None:
    return _validator(response, "ETag")


def last_modified(response: requests.Response, now: datetime) -> str | None:
    """None for a date in the future, to which the server would answer 304 until that day."""
    header = _validator(response, "Last-Modified")
    moment = _http_date(header or "")
    return header if moment and moment <= now + _CLOCK_SKEW else None


def _http_date(header: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _validator(response: requests.Response, name: str) -> str | None:
    value = response.headers.get(name, "").strip()
    return value if 0 < len(value) <= 200 and value.isascii() and value.isprintable() else None


def explain(error: BaseException, limits: Limits) -> FeedError:
    """A network error as a plain sentence. The libraries' own messages quote the address, keys included."""
    causes = list(_causes(error))

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if caused_by(InvalidIPAddress):
        return FeedError(
            "The feed is on a private or loopback address; JOBMILL_ALLOW_PRIVATE_FEEDS=true allows that."
        )
    if caused_by(ssl.SSLCertVerificationError):
        return FeedError("The server's TLS certificate is not trusted, has expired or is for another host.")
    if caused_by(IncompleteRead, InvalidChunkLength) or error.args == ("Response ended prematurely",):
        return cut_short("the server closed the connection before the end")
    if caused_by(DecodeError):
        return FeedError("The feed's compressed data is damaged.")
    if isinstance(error, ValueError):
        return FeedError("The feed's address, a redirect or one of its headers is not valid.")
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return FeedError("The temporary folder has no room for the feed.", retryable=True)
    temporary: dict[type[BaseException], str] = {
        requests.exceptions.ProxyError: "The proxy could not be reached, or refused the request.",
        socket.gaierror: "The server's name could not be resolved.",
        ConnectionRefusedError: "The server refused the connection.",
        requests.ConnectTimeout: f"Connecting timed out at {limits.describe('connect_seconds')}.",
        ReadTimeoutError: f"Waiting for the server timed out at {limits.describe('read_seconds')}.",
        ssl.SSLError: "The TLS connection to the server failed.",
    }
    known = (message for kind, message in temporary.items() if caused_by(kind))
    return FeedError(next(known, "The connection to the server failed or was dropped."), retryable=True)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
