"""Compares a channel with what a target has been told, and marks the events that are due."""

import hashlib
from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import islice

from django.db.models import Exists, OuterRef

from importer.delivery.errors import Refused
from importer.delivery.models import Target
from importer.delivery.pace import alarm, gate
from importer.listings.models import Listing
from importer.publish.channels.models import Channel
from importer.publish.push import events
from importer.publish.push.models import FORGOTTEN, Entry, Event

BATCH = 500
_UPDATED_COLUMNS = ["due", "changed_at", "listed_at", "sequence", "version"]


def channel_of(target: Target) -> Channel:
    if channel := Channel.objects.find(target.channel):
        return channel
    raise Refused(f"There is no channel {target.channel}.")


def compare(
    target: Target, channel: Channel, ids: Collection[str], now: datetime, *, as_told: bool = False
) -> None:
    """Bring the entries of these listings up to date. Call with the target's gate locked.

    With `as_told`, the partner is taken to hold the listings already.
    """
    entries = {entry.listing_id: entry for entry in Entry.objects.filter(target=target, listing_id__in=ids)}
    members, version = channel.among(ids), _version(target, channel)
    told = {pk for pk in members if as_told or (pk in entries and entries[pk].told)}
    changed = []
    # What the partner does not hold is due whatever it says, so its text need not be read.
    for listing in (
        *Listing.objects.filter(pk__in=told),
        *Listing.objects.filter(pk__in=members - told).only("sequence", "listed_at"),
    ):
        entry = entries.pop(listing.pk, None) or Entry(target=target, listing_id=listing.pk, changed_at=now)
        if (entry.sequence, entry.version) == (listing.sequence, version):
            continue
        entry.due = Event.CREATED
        if listing.pk in told and entry.told != FORGOTTEN:
            view = channel.view(listing)
            digest = events.digest(view, target.body)
            if as_told:
                entry.told, entry.identity = digest, events.identity(view)
            entry.due = None if digest == entry.told else Event.UPDATED
        entry.changed_at = entry.changed_at if entry.due is None else now
        entry.sequence, entry.version, entry.listed_at = listing.sequence, version, listing.listed_at
        changed.append(entry)
    for entry in entries.values():  # These are not in the channel.
        due = Event.CLOSED if entry.told else None
        if entry.due != due:
            entry.due, entry.changed_at, entry.version = due, now, ""
            changed.append(entry)
    Entry.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["target", "listing_id"], update_fields=_UPDATED_COLUMNS
    )


def compare_locked(name: str, ids: Iterable[str], *, as_told: bool = False) -> None:
    """Compare a batch at a time, so that sending goes on in between. Raises Refused."""
    remaining = iter(ids)
    while batch := list(islice(remaining, BATCH)):
        with gate.locked(name) as state:
            compare(state.target, channel_of(state.target), batch, gate.clock(), as_told=as_told)
            alarm.plan(state)


def compare_all(target: Target, *, as_told: bool = False) -> None:
    """Find every entry that is out of date. Time and edits move listings that have not changed themselves."""
    channel, entries = channel_of(target), Entry.objects.filter(target=target)
    listings = channel.listings()
    counted_on = entries.exclude(version="").exclude(Exists(listings.filter(pk=OuterRef("listing_id"))))
    compare_locked(target.name, counted_on.values_list("listing_id", flat=True))
    fresh = entries.filter(
        listing_id=OuterRef("pk"), sequence=OuterRef("sequence"), version=_version(target, channel)
    )
    stale = listings.exclude(Exists(fresh)).order_by("-listed_at")
    compare_locked(target.name, stale.values_list("pk", flat=True), as_told=as_told)


def _version(target: Target, channel: Channel) -> str:
    """It changes with whatever changes the body of an unchanged listing."""
    return hashlib.sha256(f"{channel.name} {channel.updated_at} {target.body}".encode()).hexdigest()[:12]
