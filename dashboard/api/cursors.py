"""The cursors of /jobs/changes, and the pruning of the tombstones that they lead to.

A cursor is a sequence number and an era, written as one number. The era changes when tombstones are pruned
and when a backup is restored, which is how a cursor that would now miss changes is told from a good one.
"""

import random
from datetime import datetime

from django.db import connection, transaction
from django.db.models import Min

from dashboard.api.models import ChangeHistory, ChangeReader, Token
from importer.listings.changes import last_sequence
from importer.listings.followers.pruning import prune_tombstones

TOMBSTONE_DAYS = 90
ERA_SIZE = 10**12
# A restored database cannot know which eras came after its backup, so it goes on from a random one. This
# many keep a cursor within the whole numbers that JavaScript holds exactly.
ERAS_AFTER_RESTORE = range(1_000, 5_000)


class StaleCursor(Exception):
    """Changes after this cursor are no longer known, so its reader must start again."""


def current_history() -> ChangeHistory:
    # A restore makes every table anew, with another id, whichever program does it.
    with connection.cursor() as cursor:
        cursor.execute("SELECT 'api_changehistory'::regclass::oid")
        (table_id,) = cursor.fetchone()
    history, _ = ChangeHistory.objects.get_or_create(pk=1, defaults={"table_id": table_id})
    if history.table_id != table_id:
        era = _unused_era(history)
        unchanged = ChangeHistory.objects.filter(table_id=history.table_id)
        unchanged.update(table_id=table_id, first_era=era, era=era)
        history.refresh_from_db()
    return history


def end_all_cursors() -> None:
    """Call it after restoring a backup that may be older than ChangeHistory, and so cannot show the restore."""
    era = _unused_era(current_history())
    ChangeHistory.objects.update(first_era=era, era=era)


def cursor_for(sequence: int, history: ChangeHistory) -> int:
    return history.era * ERA_SIZE + sequence


def sequence_of(cursor: int) -> int:
    return cursor % ERA_SIZE


def check(cursor: int, history: ChangeHistory) -> None:
    """Raises StaleCursor."""
    era, sequence = divmod(cursor, ERA_SIZE)
    if not cursor:
        return
    if not history.first_era <= era <= history.era or sequence > max(last_sequence(), history.pruned_through):
        raise StaleCursor("This cursor is from before a backup was restored, or from another database")
    # A cursor of the present era began after the last pruning, so it never saw what was pruned.
    if era < history.era and 0 < sequence < history.pruned_through:
        raise StaleCursor("This cursor is so old that some removals since then have been forgotten")


def remember(caller: str, cursor: int) -> None:
    """Keep the tombstones after this cursor for as long as the caller may come back for them."""
    reader = ChangeReader(caller=caller, sequence=sequence_of(cursor))
    ChangeReader.objects.bulk_create(
        [reader], update_conflicts=True, update_fields=["sequence"], unique_fields=["caller"]
    )


def prune(before: datetime) -> None:
    """Delete the tombstones from before this time that every follower and every known reader has passed."""
    # Readers from before the history began are not known yet. They get the whole time to come back.
    if current_history().began_at >= before:
        return
    with transaction.atomic():
        history = ChangeHistory.objects.select_for_update().get()
        # Only tokens are waited for. A person who once tried the route with a login never comes back.
        tokens = Token.objects.filter(revoked_at=None).values_list("pk", flat=True)
        ChangeReader.objects.exclude(caller__in=[f"token:{pk}" for pk in tokens]).delete()
        slowest = ChangeReader.objects.aggregate(slowest=Min("sequence", default=ERA_SIZE))["slowest"]
        if highest := prune_tombstones(before, through=slowest):
            history.era, history.pruned_through = history.era + 1, max(highest, history.pruned_through)
            history.save()


def _unused_era(history: ChangeHistory) -> int:
    used = range(history.first_era, history.era + 1)
    return random.choice([era for era in ERAS_AFTER_RESTORE if era not in used])
