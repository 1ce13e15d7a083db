"""`/healthz`, `/readyz` and `/metrics`."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from dashboard.api import tokens
from dashboard.monitoring.metrics import Metrics
from scheduler.broker import waking

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponse]


def healthz(request: HttpRequest) -> HttpResponse:
    """It asks no server, since a restart of this process would not mend one."""
    return _passed(request)


def readyz(request: HttpRequest) -> HttpResponse:
    """Only PostgreSQL counts: every page and route works while the broker or MongoDB is away."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return _passed(request)


def metrics(request: HttpRequest) -> HttpResponse:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not _may_read_metrics(secret.strip()):
        response = _text("Send METRICS_TOKEN or an API token: `Authorization: Bearer TOKEN`.", 401)
        response["WWW-Authenticate"] = "Bearer"
        return response
    return HttpResponse(generate_latest(Metrics()), content_type=CONTENT_TYPE_LATEST)


VIEWS: dict[str, View] = {"/healthz": healthz, "/readyz": readyz, "/metrics": metrics}


def monitoring_middleware(get_response: View) -> View:
    """Probes call a container by its address over plain HTTP, so this comes before the host and TLS checks."""

    def respond(request: HttpRequest) -> HttpResponse:
        if not (view := VIEWS.get(request.path_info.rstrip("/"))):
            return get_response(request)
        if request.method not in ("GET", "HEAD"):
            return HttpResponseNotAllowed(["GET", "HEAD"])
        try:
            response = view(request)
        except (InterfaceError, OperationalError) as error:
            logger.warning("PostgreSQL failed: %s", " ".join(str(error).split()))
            response = _text("PostgreSQL does not answer.", 503)
        response["Cache-Control"] = "no-store"
        return response

    return respond


def _may_read_metrics(secret: str) -> bool:
    return bool(
        secret and (constant_time_compare(secret, settings.METRICS_TOKEN) or tokens.authenticate(secret))
    )


def _passed(request: HttpRequest) -> HttpResponse:
    """The plain body stays "ok", which monitors compare. Anyone may ask, so the broker's address is left out."""
    broker = waking.chosen().kind.key
    response = _text(f"ok\nbroker: {broker}" if "verbose" in request.GET else "ok")
    response["Jobmill-Broker"] = broker
    return response


def _text(line: str, status: int = 200) -> HttpResponse:
    return HttpResponse(f"{line}\n", status=status, content_type="text/plain; charset=utf-8")
