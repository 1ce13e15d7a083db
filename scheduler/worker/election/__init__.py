"""`LEADER_ELECTION=kubernetes`: only the worker that holds a Lease may lead."""

from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from scheduler.worker.election.candidate import Lease


@cache
def configured_lease() -> Lease | None:
    """None if PostgreSQL elects alone. It sends no request, so it serves as a check at start-up."""
    if settings.LEADER_ELECTION != "kubernetes":
        return None
    try:
        from scheduler.worker.election.api import ApiLease
    except ModuleNotFoundError as error:
        raise ImproperlyConfigured(
            f"LEADER_ELECTION=kubernetes needs the package {error.name}. Install jobmill[kubernetes]."
        ) from None
    return ApiLease(settings.LEADER_LEASE_NAMESPACE, settings.LEADER_LEASE_NAME)
