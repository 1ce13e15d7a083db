"""The one request that Jobmill makes of the API."""

import hashlib
import math
import socket
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from ssl import SSLCertVerificationError, SSLEOFError
from urllib.parse import urlsplit
from uuid import UUID

import requests
from django.conf import settings
from requests.utils import get_environ_proxies, prepend_scheme_if_needed, select_proxy
from urllib3.exceptions import ConnectTimeoutError, HTTPError, ProxyError, ReadTimeoutError, SSLError

from importer.delivery.models import Delivery
from importer.delivery.posting.answers import Answer, Verdict, judge
from importer.errors import FeedError
from importer.http.limits import Limits
from importer.http.responses import explain, retry_after
from importer.http.secrets import find_secrets, mask_secrets
from importer.http.transport import Transport
from scheduler.store.outcomes import escape_for_postgres

LONGEST_ANSWER_BYTES = 1_000_000


def url() -> str:
    return f"{settings.API_BASE_URL}{settings.API_ENDPOINT}"


def post(delivery: Delivery, sent_at: datetime) -> Answer:
    seconds = settings.API_TIMEOUT_SECONDS
    limits = Limits(
        allow_private=True, connect_seconds=seconds, read_seconds=seconds, response_seconds=seconds
    )
    with Transport(limits, math.inf) as transport:
        try:
            with closing(transport.send(_request(delivery))) as response:
                raw = response.raw.read(LONGEST_ANSWER_BYTES, decode_content=True)
            transport.check_deadline()
        except (FeedError, HTTPError, OSError, ValueError) as error:
            return _no_answer(error, transport, limits)
    body = escape_for_postgres(raw.decode("utf-8-sig", "replace"), LONGEST_ANSWER_BYTES)
    wait = retry_after(response.headers.get("Retry-After", ""), sent_at)
    answer = judge(response.status_code, body, wait)
    secrets = find_secrets(url(), settings.API_HEADERS)  # An API may quote the key that it refuses.
    return replace(answer, message=mask_secrets(answer.message, secrets), body=mask_secrets(body, secrets))


def connection_fault() -> str:
    """Why no connection opens to the API, or to its proxy. It makes no request."""
    proxy = select_proxy(url(), get_environ_proxies(url()))
    peer = urlsplit(prepend_scheme_if_needed(proxy or url(), "http"))
    port = peer.port or (443 if peer.scheme == "https" else 80)
    try:
        socket.create_connection((peer.hostname, port), settings.API_TIMEOUT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        return f"{peer.hostname}, port {port}: {getattr(error, 'strerror', None) or error}"
    return ""


def _request(delivery: Delivery) -> requests.PreparedRequest:
    # From name and content, so that it also survives a move to the failed folder and back.
    key = UUID(bytes=hashlib.sha256(f"{delivery.filename}/{delivery.digest}".encode()).digest()[:16])
    headers = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "Jobmill"}
    headers |= settings.API_HEADERS | {"Idempotency-Key": str(key)}
    return requests.Request("POST", url(), headers, data=delivery.payload.encode()).prepare()


def _no_answer(error: Exception, transport: Transport, limits: Limits) -> Answer:
    """In words of our own, since those of the libraries quote the address with its password."""
    if isinstance(error, requests.RequestException) and isinstance(error, ValueError):
        return Answer(Verdict.UNREACHABLE, "API_BASE_URL, or the proxy's address, is not valid.")
    reason = getattr(error.args[0], "reason", error.args[0]) if error.args else None
    cause = reason.original_error if isinstance(reason, ProxyError) else reason
    tls_error = cause.args[0] if isinstance(cause, SSLError) else None
    if isinstance(cause, ConnectTimeoutError) or isinstance(tls_error, SSLCertVerificationError):
        why = "Connecting timed out." if type(cause) is ConnectTimeoutError else explain(error, limits)
        return Answer(Verdict.UNREACHABLE, f"The API cannot be reached. {why}")
    if _is_late(transport) or isinstance(error, requests.Timeout | ReadTimeoutError):
        limit = f"{settings.API_TIMEOUT_SECONDS:g} s (API_TIMEOUT_SECONDS)"
        return Answer(Verdict.TROUBLE, f"The request timed out after {limit}.")
    if isinstance(reason, ProxyError) or (tls_error and not isinstance(tls_error, SSLEOFError)):
        return Answer(Verdict.MISCONFIGURED, f"{explain(error, limits)} Check API_BASE_URL.")
    return Answer(Verdict.TROUBLE, "The connection was dropped, or the API's answer was damaged.")


def _is_late(transport: Transport) -> bool:
    with suppress(FeedError):
        transport.check_deadline()
        return False
    return True
