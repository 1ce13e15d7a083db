"""Which listings a selection may reach. Every filter, rule and channel goes through this."""

from collections.abc import Iterable
from enum import IntEnum

from django.db.models import Q

from importer.search.errors import SelectionError
from importer.search.filters import PUBLIC_STATUSES


class Audience(IntEnum):
    PUBLIC = 1  # Sees visible listings, without their private fields.
    TOKEN = 2  # Also sees private fields.
    OPERATOR = 3  # May also ask for hidden and withheld listings.


_VISIBLE = Q(hidden=False, withheld=False)
_STATUSES = {
    "active": _VISIBLE & Q(is_active=True),
    "closed": _VISIBLE & Q(is_active=False),
    "all": _VISIBLE,
    "hidden": Q(hidden=True),
    "withheld": Q(withheld=True),
    "any": Q(pk__isnull=False),
}


def having_status(statuses: Iterable[str], audience: Audience = Audience.PUBLIC) -> Q:
    wanted = sorted(set(statuses))
    if audience < Audience.OPERATOR and not set(wanted) <= set(PUBLIC_STATUSES):
        raise SelectionError("status", f"It must be one of {', '.join(PUBLIC_STATUSES)}.")
    return Q(*(_STATUSES[status] for status in wanted), _connector=Q.OR)
