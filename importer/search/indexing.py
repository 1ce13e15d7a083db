"""Keeps the documents in step with the listings, off the import path."""

from django.db import connection

from importer.listings.changes import changes_after
from importer.listings.models import Listing, Tombstone
from importer.search.models import Document, Progress
from scheduler.running import fenced

BATCH = 1_000

_INDEX = """
    INSERT INTO search_document (id, words, digest)
    SELECT id, search_heading(title, company, location) || search_description(description), text.digest
    FROM feeds_listing AS listing,
        hashtextextended(concat(title, '|', company, '|', location, '|', description), 0) AS text (digest)
    WHERE id = ANY(%s) AND text.digest IS DISTINCT FROM (SELECT digest FROM search_document WHERE id = listing.id)
    ON CONFLICT (id) DO UPDATE SET words = excluded.words, digest = excluded.digest"""


def index_batch() -> int:
    """Follow the next changes, and return how many. None are left, or another run has them, at 0."""
    Progress.objects.get_or_create(pk=1)
    with fenced():
        progress = Progress.objects.select_for_update(skip_locked=True).first()
        if progress is None:
            return 0
        changes = changes_after(progress.cursor, BATCH, Listing.objects.only("sequence"))
        if changes.cursor == progress.cursor:
            return 0
        Document.objects.filter(pk__in=[e.pk for e in changes.entries if isinstance(e, Tombstone)]).delete()
        with connection.cursor() as cursor:
            cursor.execute(_INDEX, [[e.pk for e in changes.entries if isinstance(e, Listing)]])
        Progress.objects.update(cursor=changes.cursor)
    return len(changes.entries)
