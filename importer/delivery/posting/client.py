"""The one request that Jobmill makes of a target."""

import math
import socket
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from ssl import SSLCertVerificationError, SSLEOFError
from urllib.parse import urlsplit

import requests
from django.conf import settings
from requests.utils import get_environ_proxies, prepend_scheme_if_needed, select_proxy
from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address
from urllib3.exceptions import ConnectTimeoutError, HTTPError, ProxyError, ReadTimeoutError, SSLError

from importer.delivery.models import DEFAULT_TARGET, Delivery, Target
from importer.delivery.posting import headers
from importer.delivery.posting.answers import Answer, Verdict, judge
from importer.errors import FeedError
from importer.http.limits import Limits
from importer.http.responses import explain, retry_after
from importer.http.secrets import find_secrets, mask_secrets
from importer.http.transport import Transport
from scheduler.store.outcomes import escape_for_postgres

LONGEST_ANSWER_BYTES = 1_000_000
FILTERED = "The target is on a private or loopback address; JOBMILL_ALLOW_PRIVATE_FEEDS=true allows that."


def url() -> str:
    """The address of the target `default`."""
    return DEFAULT_TARGET.address


def post(delivery: Delivery, sent_at: datetime, target: Target = DEFAULT_TARGET) -> Answer:
    seconds = settings.API_TIMEOUT_SECONDS
    limits = Limits(
        allow_private=target.may_be_private,
        connect_seconds=seconds,
        read_seconds=seconds,
        response_seconds=seconds,
    )
    request = requests.Request(
        "POST", target.address, headers.for_request(delivery, target), data=delivery.payload.encode()
    )
    with Transport(limits, math.inf) as transport:
        try:
            with closing(transport.send(request.prepare())) as response:
                raw = response.raw.read(LONGEST_ANSWER_BYTES, decode_content=True)
            transport.check_deadline()
        except (FeedError, HTTPError, OSError, ValueError) as error:
            return _no_answer(error, transport, limits, target)
    body = escape_for_postgres(raw.decode("utf-8-sig", "replace"), LONGEST_ANSWER_BYTES)
    wait = retry_after(response.headers.get("Retry-After", ""), sent_at)
    answer = judge(response.status_code, body, wait, target)
    # An API may quote the key that it refuses.
    secrets = (*find_secrets(target.address, target.request_headers), *filter(None, [target.secret]))
    return replace(answer, message=mask_secrets(answer.message, secrets), body=mask_secrets(body, secrets))


def connection_fault(target: Target = DEFAULT_TARGET) -> str:
    """Why no connection opens to the API, or to its proxy. It makes no request."""
    proxy = select_proxy(target.address, get_environ_proxies(target.address))
    peer = urlsplit(prepend_scheme_if_needed(proxy or target.address, "http"))
    host, port = peer.hostname or "", peer.port or (443 if peer.scheme == "https" else 80)
    try:
        if not (proxy or target.may_be_private):
            host = str(get_ip_address(host, port, allow_loopback=False)[0])
        socket.create_connection((host, port), settings.API_TIMEOUT_SECONDS).close()
    except InvalidIPAddress:
        return FILTERED.rstrip(".")
    except (OSError, UnicodeError) as error:
        return f"{peer.hostname}, port {port}: {getattr(error, 'strerror', None) or error}"
    return ""


def _no_answer(error: Exception, transport: Transport, limits: Limits, target: Target) -> Answer:
    """The message is our own, since those of the libraries quote the address with its password."""
    address = "API_BASE_URL" if target.is_default else "the target's address"
    if isinstance(error, InvalidIPAddress):
        return Answer(Verdict.UNREACHABLE, FILTERED, is_filtered=True)
    if isinstance(error, requests.RequestException) and isinstance(error, ValueError):
        return Answer(Verdict.UNREACHABLE, f"Either {address} or the proxy's address is not valid.")
    reason = getattr(error.args[0], "reason", error.args[0]) if error.args else None
    cause = reason.original_error if isinstance(reason, ProxyError) else reason
    tls_error = cause.args[0] if isinstance(cause, SSLError) else None
    # The address filter looks the name up itself, and so fails before urllib3 is asked to connect.
    is_unresolved = isinstance(error.__cause__, socket.gaierror)
    if (
        is_unresolved
        or isinstance(cause, ConnectTimeoutError)
        or isinstance(tls_error, SSLCertVerificationError)
    ):
        why = "Connecting timed out." if type(cause) is ConnectTimeoutError else explain(error, limits)
        return Answer(Verdict.UNREACHABLE, f"The API cannot be reached. {why}")
    if _is_late(transport) or isinstance(error, requests.Timeout | ReadTimeoutError):
        limit = f"{settings.API_TIMEOUT_SECONDS:g} s (API_TIMEOUT_SECONDS)"
        return Answer(Verdict.TRANSIENT, f"The request timed out after {limit}.")
    if isinstance(reason, ProxyError) or (tls_error and not isinstance(tls_error, SSLEOFError)):
        return Answer(Verdict.MISCONFIGURED, f"{explain(error, limits)} Check {address}.")
    return Answer(Verdict.TRANSIENT, "The connection was dropped, or the API's answer was damaged.")


def _is_late(transport: Transport) -> bool:
    with suppress(FeedError):
        transport.check_deadline()
        return False
    return True
