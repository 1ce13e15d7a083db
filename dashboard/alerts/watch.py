"""Compares what needs attention with what the webhook has been told."""

import logging
from datetime import datetime, timedelta

from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from dashboard import attention
from dashboard.alerts import webhook
from dashboard.alerts.models import Alert, Watch
from dashboard.attention import Concern

logger = logging.getLogger(__name__)

CHECK_EVERY = timedelta(seconds=30)
# A turn ends by itself after this long if its process dies. It far exceeds the time that a post can take.
LONGEST_TURN = timedelta(minutes=2)
# A shorter concern is not posted. Every start has one, since the first tick can be a minute away.
GRACE = timedelta(seconds=90)
# More changes than this wait for the next check.
MOST_LINES = 20


def step() -> float:
    """One round of the watching thread. Returns the seconds until the next."""
    try:
        take_turn()
    except webhook.NotPosted as error:
        logger.warning("%s The alerts are kept for the next try.", error)
    return CHECK_EVERY.total_seconds()


def take_turn(grace: timedelta = GRACE, rest: timedelta = CHECK_EVERY) -> int | None:
    """Check, unless it is another process's turn. Returns the number of changes posted. Raises NotPosted."""
    Watch.objects.get_or_create(id=True)
    free = Watch.objects.filter(Q(taken_until=None) | Q(taken_until__lte=Now()))
    if not free.update(taken_until=Now() + LONGEST_TURN):
        return None
    error = ""
    try:
        now = timezone.now()
        return post_changes(attention.current(now), now, grace)
    except webhook.NotPosted as failure:
        error = str(failure)
        raise
    finally:
        # The rest is a little short, so that a lone process finds its next turn free.
        Watch.objects.update(taken_until=Now() + rest * 0.9, error=error)


def post_changes(concerns: list[Concern], now: datetime, grace: timedelta = GRACE) -> int:
    """A change is stored only once it is posted, so a failed post loses nothing."""
    present = {(str(concern.kind), concern.subject): concern for concern in reversed(concerns)}
    seen = (
        Alert(kind=kind, subject=name, title=present[kind, name].title, seen_since=now)
        for kind, name in present
    )
    Alert.objects.bulk_create(reversed(list(seen)), ignore_conflicts=True)

    changes: list[tuple[Alert, Concern | None]] = []
    for alert in Alert.objects.order_by("seen_since", "pk"):
        concern = present.get((alert.kind, alert.subject))
        if not (concern or alert.is_posted):
            alert.delete()
        elif not concern or (not alert.is_posted and now - alert.seen_since >= grace):
            changes.append((alert, concern))
    if changes := changes[:MOST_LINES]:
        webhook.post([_line(alert, concern) for alert, concern in changes])
    for alert, concern in changes:
        if concern:
            Alert.objects.filter(pk=alert.pk).update(is_posted=True, title=concern.title)
        else:
            alert.delete()
    return len(changes)


def _line(alert: Alert, concern: Concern | None) -> str:
    if concern:
        return f"Jobmill needs attention: {concern.title}. {concern.cause} ({concern.command})"
    return f"Jobmill, resolved: {alert.title}."
