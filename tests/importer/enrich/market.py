"""Made-up adverts, put into the store as feeds would state them."""

import random
from types import SimpleNamespace

from django.utils import timezone

from importer.enrich.followers import followers
from importer.feeds.importing import closing
from importer.listings.models import Listing
from importer.listings.store.batch import Entry, store_entries
from importer.listings.store.lock import listings_lock
from importer.normalise.statement import Statement
from tests.listings import feed_named


def prose(subject, words=80):
    """Text that shares no passage with that of another subject."""
    chance = random.Random(subject)
    return " ".join("".join(chance.choices("bdfgklmnprt", k=5)) for _ in range(words)) + "."


def advert(title="Senior Engineer", **fields):
    text = f"{prose('about us')}\n{prose('the role', 150)}\n{prose('benefits')}"
    return {"title": title, "company": "Acme", "location": "Berlin, Germany", "description": text} | fields


def statement(key, fields):
    values = {name: value for name, value in fields.items() if value}
    return Statement({"id": key} | values | {"description": ""}, values.get("description"))


def put(feed, adverts):
    """Store or change the feed's adverts, which are given by their ids. No follower runs."""
    entries = [
        Entry._stating(
            SimpleNamespace(key=key.encode(), digest=b""),
            statement(key, {"link": f"https://{feed}.example/{key}"} | fields),
            timezone.now(),
        )
        for key, fields in adverts.items()
    ]
    with listings_lock():
        store_entries(feed_named(feed), entries)


def post(feed, key="1", **fields):
    """Store one advert, bring the groups up to date, and return its listing."""
    put(feed, {key: advert(**fields)})
    catch_up()
    return listing(f"{feed}/{key}")


def close(feed, *keys):
    with listings_lock():
        closing.withdraw(feed_named(feed), [key.encode() for key in keys], timezone.now())


def catch_up():
    return followers()[0].catch_up()


def listing(name):
    feed, key = name.split("/")
    return Listing.objects.get(copies__feed__name=feed, copies__key=key.encode())


def name_of(listing):
    return f"{listing.source}/{listing.source_id}"


def visible():
    return sorted(map(name_of, Listing.objects.active()))


def groups():
    """Each leader's duplicates. It checks that `duplicate_of` and `also_at` tell the same story."""
    everything = Listing.objects.in_bulk()
    found = {}
    for leader in everything.values():
        others = [each for each in everything.values() if each.duplicate_of == leader.pk]
        assert sorted((each["source"], each["link"]) for each in leader.also_at) == sorted(
            (each.source, each.link) for each in others
        )
        assert leader.duplicate_of is None or leader.duplicate_of in everything
        if others:
            members = [leader, *others]
            feeds = [feed for each in members for feed in each.sources]
            assert leader.duplicate_of is None
            assert len(feeds) == len(set(feeds))
            assert all(each.is_active and each.is_visible for each in members)
            found[name_of(leader)] = sorted(map(name_of, others))
    return found
