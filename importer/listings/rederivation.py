"""Derives stored listings again, after an upgrade or when their time has come. Nothing is fetched."""

from datetime import datetime
from typing import NamedTuple

from importer.listings import derivation
from importer.listings.models import DerivationProgress, Listing
from importer.listings.store.lock import listings_lock
from importer.listings.store.saving import settle

# Imports wait for the lock meanwhile, so a batch takes only a fraction of a second.
BATCH = 500


class Progress(NamedTuple):
    done: int
    total: int


def note_version() -> None:
    """Call after migrating. With no listings there is nothing to derive again, whatever made the tables."""
    if not Listing.objects.exists():
        DerivationProgress.objects.update_or_create(pk=1, defaults={"version": derivation.VERSION})


def progress() -> Progress | None:
    """How far the listings have been derived again, or None if all are of today's version."""
    state = _state()
    if state.version >= derivation.VERSION:
        return None
    if state.next_version != derivation.VERSION:
        return Progress(0, Listing.objects.count())
    return Progress(state.done, max(state.done, state.total))


def derive_next_batch() -> Progress | None:
    """Returns None when no listing of an earlier version is left."""
    if _state().version >= derivation.VERSION:
        return None
    with listings_lock():
        state = _state()
        if state.next_version != derivation.VERSION:
            total = Listing.objects.count()
            state = DerivationProgress(
                pk=1, version=state.version, next_version=derivation.VERSION, total=total
            )
        ids = list(
            Listing.objects.filter(pk__gt=state.last_id).order_by("pk").values_list("pk", flat=True)[:BATCH]
        )
        settle(ids)
        state.done += len(ids)
        if ids:
            state.last_id = ids[-1]
        else:
            state.version = derivation.VERSION
        state.save()
    return Progress(state.done, max(state.done, state.total)) if ids else None


def derive_due(now: datetime) -> None:
    """Derive the listings whose fields change with time, such as one whose posting date has come."""
    due = Listing.objects.filter(derive_at__lte=now).order_by("pk").values_list("pk", flat=True)
    ids = [""]
    while ids := list(due.filter(pk__gt=ids[-1])[:BATCH]):
        with listings_lock():
            settle(ids, now=now)


def _state() -> DerivationProgress:
    return DerivationProgress.objects.filter(pk=1).first() or DerivationProgress(pk=1, version=0)
