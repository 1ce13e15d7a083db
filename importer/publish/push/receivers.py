"""What a push does when its target or its channel changes."""

from typing import Any

from django.core.exceptions import ValidationError

from importer.delivery.models import Target
from importer.delivery.pace import gate
from importer.listings.changes import last_sequence
from importer.publish.channels.models import Channel
from importer.publish.push import comparing, events, upkeep
from importer.publish.push.followers import followers, pushes
from importer.publish.push.models import FORGOTTEN, Entry, Event


def target_saved(target: Target, is_new: bool, from_now: bool, **signal: Any) -> None:
    """Raises Refused, which undoes the save."""
    if not target.channel:
        return
    comparing.channel_of(target)
    events.check_shape(target.body, gate.clock())
    if not is_new:
        _refresh_soon(target.name)
        return
    if pushes().count() == 1:  # The follower has been off, and what it missed is compared below.
        followers()[0].move_to(last_sequence())
    comparing.compare_all(target, as_told=from_now)


def refresh_wanted(target: Target, **signal: Any) -> None:
    if target.channel:
        upkeep.refresh(target)


def history_forgotten(target: Target, **signal: Any) -> None:
    """Every listing of the channel is created again. Closings that are due stay due."""
    held = Entry.objects.filter(target=target).exclude(told="").exclude(due=Event.CLOSED)
    held.update(told=FORGOTTEN, due=Event.CREATED, changed_at=gate.clock())


def channel_saved(instance: Channel, **signal: Any) -> None:
    for name in pushes().filter(channel=instance.name).values_list("name", flat=True):
        _refresh_soon(name)


def channel_deleting(instance: Channel, **signal: Any) -> None:
    """Otherwise the partner would keep the channel's listings for ever."""
    if target := pushes().filter(channel=instance.name).first():
        raise ValidationError(f"The target {target} pushes the channel {instance.name}. Remove it first.")


def _refresh_soon(target: str) -> None:
    from importer.publish.push.actors import send_refresh  # Declaring actors needs the broker.

    send_refresh(target)
