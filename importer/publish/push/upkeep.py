"""The regular work on a push, beside following changes."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef

from importer.delivery.models import Delivery, Status, Target
from importer.delivery.pace import alarm, gate
from importer.publish.push import comparing
from importer.publish.push.models import Entry

# An event that was given up after transient errors is tried again after this many retry delays.
REST_IN_DELAYS = 12
KEEP_DELIVERED = timedelta(days=30)
PRUNE_BATCH = 10_000


def refresh(target: Target) -> None:
    """Raises Refused if the target or its channel is gone."""
    comparing.compare_all(target)
    with gate.locked(target.name) as state:
        now = gate.clock()
        _revive(target, now)
        _forget_closed(target)
        alarm.plan(state)
    delivered = Delivery.objects.of(target.name).filter(status=Status.PROCESSED)
    old = delivered.filter(started_at__lt=now - KEEP_DELIVERED, processed_at__lt=now - KEEP_DELIVERED)
    Delivery.objects.filter(pk__in=list(old.values_list("pk", flat=True)[:PRUNE_BATCH])).only("pk").delete()


def _revive(target: Target, now: datetime) -> None:
    """Without this, a bad spell would leave the partner wrong until the listing next changed."""
    rested_since = now - timedelta(seconds=REST_IN_DELAYS * settings.RETRY_DELAY_SECONDS)
    Delivery.objects.of(target.name).filter(strikes__gt=0, failed_at__lte=rested_since).reopen(retry_at=now)


def _forget_closed(target: Target) -> None:
    """A closed listing's entry is needed only until its closing has got through."""
    undelivered = Delivery.objects.of(target.name).filter(status__in=(Status.PROCESSING, Status.FAILED))
    closed = Entry.objects.filter(target=target, told="", due=None)
    closed.exclude(Exists(undelivered.filter(filename=OuterRef("listing_id")))).delete()
