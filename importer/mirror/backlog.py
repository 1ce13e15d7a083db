"""What the mirror has yet to copy: the marked documents and, for listings, the changes after its cursor."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import connection, transaction
from django.db.models import QuerySet

from importer.listings.changes import changes_after
from importer.listings.followers.follower import BATCH_BYTES
from importer.listings.models import Listing
from importer.mirror.models import Collection, Mark, Progress, Rejection
from importer.mirror.origins import Origin, Wanted, as_document

LONGEST_MARK_AGE = timedelta(days=1)
# No document holds these columns, and reading a time or a JSON value costs the most.
_LISTINGS = Listing.objects.defer("feed_values", "listed_at", "derive_at", "hidden_at", "match_key")


@dataclass(frozen=True)
class Batch:
    wanted: Wanted
    marks: list[int]
    cursor: int
    is_full: bool


def next_batch(origin: Origin, progress: Progress) -> Batch:
    marked = Mark.objects.filter(collection=origin.name).order_by("id")
    marks = dict(marked.values_list("id", "key")[: origin.batch_size])
    wanted, is_full = origin.read(marks.values()), len(marks) == origin.batch_size
    if origin.name != Collection.LISTINGS:
        return Batch(wanted, list(marks), progress.cursor, is_full)
    changes = changes_after(progress.cursor, origin.batch_size, _LISTINGS, most_bytes=BATCH_BYTES)
    wanted |= dict.fromkeys(changes.removed_ids)
    wanted |= {
        listing.pk: as_document(listing) if listing.is_visible else None for listing in changes.listings
    }
    return Batch(wanted, list(marks), changes.cursor, is_full or changes.has_more)


def tick_off(batch: Batch, progress: Progress, rejected: dict[str, str]) -> None:
    """Record that MongoDB took the batch. Only its own marks are deleted, so a later change stays due."""
    progress.cursor = batch.cursor
    Mark.objects.filter(pk__in=batch.marks).delete()
    if (earlier := Rejection.objects.filter(collection=progress.pk)).exists():
        earlier.filter(key__in=batch.wanted).delete()
    Rejection.objects.bulk_create(
        Rejection(collection=progress.pk, key=key, reason=reason) for key, reason in rejected.items()
    )


def make_all_due(origin: Origin, progress: Progress) -> None:
    Mark.objects.filter(collection=origin.name).delete()
    Rejection.objects.filter(collection=origin.name).delete()
    if origin.name == Collection.LISTINGS:
        progress.cursor = 0
    else:
        _mark(origin.name, origin.table.values_list(origin.key_column).distinct())


def retry_rejected(before: datetime) -> None:
    for collection in Collection:
        rejected = Rejection.objects.filter(collection=collection, rejected_at__lt=before)
        marked = Mark.objects.filter(collection=collection).values_list("key")
        _mark(collection, rejected.values_list("key").difference(marked))


def start_over() -> None:
    """Have the next sync copy everything."""
    for collection in Collection:
        Progress.objects.filter(pk=collection).update(confirmed=None)


def trim(now: datetime) -> None:
    """Replace a collection's marks with a full copy once they have waited too long, so they never pile up."""
    for collection in Collection:
        marks = Mark.objects.filter(collection=collection)
        oldest = marks.order_by("id").first()
        if oldest and now - oldest.marked_at > LONGEST_MARK_AGE:
            with transaction.atomic():
                Progress.objects.update_or_create(pk=collection, defaults={"confirmed": None})
                marks.exclude(pk=oldest.pk).delete()  # The oldest stays, since its age is the lag.


def _mark(collection: Collection, keys: QuerySet[Rejection, tuple[str]]) -> None:
    sql, parameters = keys.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO mirror_mark (collection, key) SELECT %s, * FROM ({sql}) AS keys",
            [collection.value, *parameters],
        )
