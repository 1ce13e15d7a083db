import threading

import pytest
from django.db import connection

from importer.feeds import operations
from importer.listings.changes import changes_after
from importer.listings.models import Listing, Tombstone
from tests.listings import feed_named, store


def test_listings_and_tombstones_come_in_one_order(db):
    first, gone = store("First"), store("Gone", feed="other")
    operations.remove(feed_named("other"))
    last = store("Last")
    start = changes_after(0, 2)
    assert [(type(entry), entry.pk) for entry in start.entries] == [(Listing, first.pk), (Tombstone, gone.pk)]
    rest = changes_after(start.cursor, 2)
    assert (start.has_more, rest.entries, rest.has_more) == (True, [last], False)
    assert changes_after(rest.cursor, 2).cursor == rest.cursor


@pytest.mark.django_db(transaction=True)
def test_a_follower_misses_nothing_while_feeds_write_at_once(redis):
    def write(name):
        for number in range(15):
            store(f"Role {number % 10}", feed=name, company=f"Version {number}")
            if number == 4:
                operations.remove(feed_named(name))
        connection.close()

    writers = [threading.Thread(target=write, args=[f"feed{number}"]) for number in range(3)]
    for writer in writers:
        writer.start()
    copy, cursor, goes_on = {}, 0, True
    while goes_on:
        was_writing = any(writer.is_alive() for writer in writers)
        changes = changes_after(cursor, 3)
        copy |= {entry.pk: getattr(entry, "company", None) for entry in changes.entries}
        cursor, goes_on = changes.cursor, was_writing or changes.has_more
    assert {pk: company for pk, company in copy.items() if company} == dict(
        Listing.objects.values_list("pk", "company")
    )
    assert Listing.objects.count() == 30
