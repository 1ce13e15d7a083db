"""Importing this shortens every retention to seconds, which no setting allows. Only the soak's workers do."""

from datetime import timedelta

from django.conf import settings

from dashboard.api import cursors
from importer.publish.push import upkeep
from scheduler import actors
from tests.faults.soak.tables import RETENTION_SECONDS

_KEPT = timedelta(seconds=RETENTION_SECONDS)
_DAYS = _KEPT / timedelta(days=1)

settings.TASK_RETENTION_DAYS = settings.IMPORT_LOG_RETENTION_DAYS = _DAYS
cursors.TOMBSTONE_DAYS = _DAYS  # type: ignore[assignment]
upkeep.KEEP_DELIVERED = actors.HOURLY_TIMINGS_KEPT = _KEPT
