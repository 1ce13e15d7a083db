"""The changes to listings, for a program that keeps a copy of them."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from ninja.errors import HttpError

from dashboard.api import cursors, schemas
from dashboard.api.access import caller, requires
from dashboard.api.answers import success
from dashboard.api.parameters import ChangesWanted
from importer.listings.changes import Changes, changes_after
from importer.listings.models import Listing, Tombstone
from scheduler.process.console import json_value

PAGE_BYTES = 4_000_000

router = Router(tags=["Listings"], by_alias=True, auth=requires("feeds.view_listing"))


@router.get("/jobs/changes", response=schemas.answers(schemas.Changes) | {410: schemas.Failure})
def list_changes(request: HttpRequest, wanted: Query[ChangesWanted]) -> HttpResponse:
    """Every new, changed, closed and removed listing since the cursor, to keep a copy with."""
    changes = changes_after(cursors.sequence_of(wanted.cursor), wanted.limit, most_bytes=PAGE_BYTES)
    # The check comes second, so that it also notices a pruning that ran while the changes were read.
    history = cursors.current_history()
    try:
        cursors.check(wanted.cursor, history)
    except cursors.StaleCursor as error:
        raise HttpError(410, f"{error}. Empty your copy, and start again with no cursor") from None
    cursors.remember(caller(request), wanted.cursor)
    entries, end, has_more = _within_size(changes)
    return success({"changes": entries, "cursor": str(cursors.cursor_for(end, history)), "hasMore": has_more})


def _within_size(changes: Changes) -> tuple[list[dict[str, Any]], int, bool]:
    """The changes that fit a page, their cursor, and whether more follow. As JSON, text can grow sixfold."""
    entries: list[dict[str, Any]] = []
    size = 0
    for entry in changes.entries:
        change = _change(entry)
        size += len(json.dumps(change, default=json_value))
        if entries and size > PAGE_BYTES:
            return entries, changes.entries[len(entries) - 1].sequence, True
        entries.append(change)
    return entries, changes.cursor, changes.has_more


def _change(entry: Listing | Tombstone) -> dict[str, Any]:
    shown = entry.as_json(private=True) if isinstance(entry, Listing) and entry.is_visible else None
    return {"_id": entry.pk, "removed": shown is None, "job": shown}
