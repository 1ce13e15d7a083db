"""Which listings a selection may reach. Every filter, rule and channel goes through this."""

from collections.abc import Iterable
from enum import IntEnum

from django.db.models import BooleanField, Q
from django.db.models.functions import Coalesce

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
# Most listings are active, yet PostgreSQL would read their whole index beside the one that finds a few.
_ACTIVE_WITHOUT_INDEX = {"active": _VISIBLE & Q(Coalesce("is_active", False, output_field=BooleanField()))}


def having_status(statuses: Iterable[str], audience: Audience = Audience.PUBLIC, *, alone: bool = True) -> Q:
    """Pass `alone=False` if other conditions narrow the listings down. Raises SelectionError."""
    wanted = sorted(set(statuses))
    if audience < Audience.OPERATOR and not set(wanted) <= set(PUBLIC_STATUSES):
        raise SelectionError("status", f"It must be one of {', '.join(PUBLIC_STATUSES)}.")
    tests = _STATUSES if alone else _STATUSES | _ACTIVE_WITHOUT_INDEX
    return Q(*(tests[status] for status in wanted), _connector=Q.OR)
