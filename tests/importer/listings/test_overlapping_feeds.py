from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from importer.feeds import operations
from importer.feeds.importing import intake
from importer.feeds.models import ImportLog
from importer.listings.models import Copy, Listing, Tombstone
from tests.publisher import counts, indeed, item, items, titles


def test_the_same_link_title_and_location_make_one_listing(window, publisher):
    window.run(items(1, 2, 3))
    same = item(1, id="other", link="http://CAREERS.example/1?utm_source=x", description="Second")

    log = publisher("second").run([same, item(2, location="Bergen"), item(3, title="Chef")])

    assert counts(log) == {"duplicate": 1, "new": 2}
    shared = Listing.objects.get(title="Role 1")
    assert (shared.source, shared.sources, shared.description) == ("window", ["window", "second"], None)


def test_only_the_oldest_copy_changes_the_fields(window, publisher):
    second = publisher("second")
    window.run([item(1, description="First")])
    second.run(items(1))

    assert counts(second.run([item(1, description="Second")])) == {"unchanged": 1}
    assert "First" in Listing.objects.get().description


def test_the_next_copy_supplies_the_fields_as_soon_as_the_owner_goes(window, publisher):
    second = publisher("second")
    window.run([item(1, description="First"), item(2)])
    second.run([item(1, description="Second")], ETag='"a"')
    shared, own = Listing.objects.order_by("title")

    operations.remove(window.feed)

    listing = Listing.objects.get()
    assert (listing.pk, listing.source, listing.sources) == (shared.pk, "second", ["second"])
    assert "Second" in listing.description
    assert Tombstone.objects.get().pk == own.pk
    assert ImportLog.objects.filter(source="window").exists()


def test_a_listing_stays_open_while_any_feed_keeps_it(snapshot, publisher):
    second = publisher("second", indeed)
    snapshot.run(items(1, 2, 3))
    second.run(items(1, 2, 3))

    snapshot.run(items(2, 3))
    assert snapshot.run().closed == 0
    assert titles(is_active=True, sources=["second"]) == ["Role 1"]

    second.run(items(2, 3))
    assert second.run().closed == 1
    assert titles(is_active=False) == ["Role 1"]


def test_feeds_imported_at_the_same_moment_share_their_listings(publisher, settings, monkeypatch):
    settings.FEED_HOST_LIMIT = 4
    monkeypatch.setattr(intake, "BATCH", 20)
    boards = [publisher(f"board{n}") for n in range(4)]
    for n, board in enumerate(boards):
        board.publish(items(*range(200))[:: 1 if n % 2 else -1])

    def run(board):
        try:
            return board.run()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        logs = list(threads.map(run, boards))

    assert [log.status for log in logs] == ["success"] * 4
    assert (sum(log.new for log in logs), sum(log.duplicate for log in logs)) == (200, 600)
    assert (Listing.objects.filter(sources__len=4).count(), Copy.objects.count()) == (200, 800)
