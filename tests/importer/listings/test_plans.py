"""An import's queries use the right indexes, so its time grows with its own size and not with the tables'."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from importer.feeds.importing import closing
from importer.feeds.models import Feed
from importer.listings import rederivation
from importer.listings.models import Copy, Listing
from importer.listings.store import drafts, queries
from tests.filled import large_database
from tests.listings import feed_named

KEYS = [number.to_bytes(16) for number in range(500)]


@pytest.fixture
def filled(db, monkeypatch):
    monkeypatch.setattr(large_database, "DESCRIPTIONS", 5)
    large_database.fill(listings=20_000, logs=0, tasks=0)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE feeds_listing, feeds_copy, feeds_feed")


def plans(work):
    with CaptureQueriesContext(connection) as captured:
        work()
    with connection.cursor() as cursor:
        statements = [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]
        return "\n".join(
            line for sql in statements for (line,) in cursor.execute(f"EXPLAIN {sql}").fetchall()
        )


def test_the_hot_queries_read_no_whole_table(filled):
    large, new = Feed.objects.order_by("-open_listings").first(), feed_named("new")
    ids = list(Listing.objects.values_list("pk", flat=True)[:20])
    # The statistics know nothing of the new feed, as during its first import.
    Copy.objects.filter(feed=large).update(feed=new)
    rows = [{"id": pk, "title": "Chef"} for pk in ids]
    expected = {
        "copy_key": lambda: queries.listings_by_key(new.pk, KEYS),
        "listing_match": lambda: queries.listings_to_join(new.pk, KEYS[:20]),
        "copy_once_a_feed": lambda: drafts.load(ids),
        "feeds_listing_pkey": lambda: queries.update("feeds_listing", ["title"], rows, is_change=True),
        "copy_expiry": lambda: closing.close_expired(timezone.now()),
        "listing_due": lambda: rederivation.derive_due(timezone.now()),
    }
    for index, work in expected.items():
        plan = plans(work)
        assert index in plan, plan
        assert "Seq Scan on feeds_copy" not in plan, plan
        assert "Seq Scan on feeds_listing" not in plan, plan
