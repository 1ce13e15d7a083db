"""Whatever feeds say, in whatever order, the listings are a function of their copies."""

import random
from itertools import combinations
from types import SimpleNamespace

import pytest
from django.utils import timezone

from importer.feeds.importing import closing
from importer.fields import ListingFields
from importer.listings.models import Copy, Listing
from importer.listings.store import drafts
from importer.listings.store.batch import Entry, store_entries
from importer.listings.store.lock import listings_lock
from importer.listings.store.saving import settle
from tests.listings import feed_named


@pytest.mark.parametrize("seed", range(3))
def test_random_changes_keep_each_job_once(db, seed):
    chance, now = random.Random(seed), timezone.now()
    feeds, said = [feed_named(name) for name in "abc"], {}
    for _ in range(25):
        feed, keys = chance.choice(feeds), chance.sample([b"1", b"2", b"3"], chance.randint(1, 3))
        with listings_lock():
            if chance.random() < 0.25:
                closing.withdraw(feed, keys, now)
                said = {
                    copy: text for copy, text in said.items() if copy[0] != feed.name or copy[1] not in keys
                }
            else:
                # Within a feed each key has a link of its own, so that there is one right answer.
                said |= {
                    (feed.name, key): (chance.choice("XY"), chance.choice([None, "p", "q"])) for key in keys
                }
                store_entries(feed, [entry(key, *said[feed.name, key], now) for key in keys])
        check(said)


def entry(key, title, description, now):
    fields = ListingFields("id", title, description=description, link=f"https://jobs.example/{key.decode()}")
    return Entry.of(SimpleNamespace(key=key, digest=b""), fields, now=now)


def check(said):
    ids = list(Listing.objects.values_list("pk", flat=True))
    assert settle(ids) == []
    assert Copy.objects.filter(is_open=True).count() == len(said)
    for listing in drafts.load(ids).values():
        for copy in listing.copies:
            if copy.is_open:
                wanted = said[copy.feed_name, copy.stored["key"]]
                assert (listing.stored["title"], copy.statement.description) == wanted
    for one, other in combinations(Listing.objects.active(), 2):
        assert one.match_key != other.match_key
