"""One follower serves every push, so that a change reaches the partners within seconds."""

from contextlib import suppress

from django.db.models import QuerySet

from importer.delivery.errors import Refused
from importer.delivery.models import Target
from importer.listings.changes import Changes
from importer.listings.followers.follower import Follower
from importer.publish.push import comparing


def pushes() -> QuerySet[Target]:
    """They are ordered, so that two transactions lock their gates in the same order."""
    return Target.objects.exclude(channel="").order_by("name")


def followers() -> list[Follower]:
    return [Follower("push", _compare, comparing.BATCH, fields=(), is_on=pushes().exists())]


def _compare(changes: Changes) -> None:
    ids = [entry.pk for entry in changes.entries]
    for name in pushes().values_list("name", flat=True):
        with suppress(Refused):  # The target has just been removed, or its status says what is wrong.
            comparing.compare_locked(name, ids)
