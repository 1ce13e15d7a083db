import json

import pytest
from django.core.management import call_command

from importer.feeds import history, operations
from importer.feeds.models import Feed, ImportLog
from importer.listings.models import Copy, Listing
from importer.reading import item as item_module
from tests.feedserver import Reply
from tests.publisher import counts, item, items, rss, titles


def mapping(*names, **others):
    return {"format": "json", "fields": {name: name for name in ("title", *names)} | others}


def ids():
    return dict(Listing.objects.values_list("title", "pk"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (mapping("link"), mapping("link", "id")),
        (mapping("link"), mapping("link", "id", "location")),
        (mapping(), mapping("id")),
        (mapping("id", "link"), mapping("link")),
        (mapping("id"), mapping()),
        (mapping("id", "link"), mapping("link", id="code")),
    ],
)
def test_another_identity_in_the_mapping_keeps_the_listings_and_their_ids(publisher, before, after):
    board = publisher(render=json.dumps, mapping=before)
    listed = [item(n, code=f"c{n}") for n in range(4)]
    board.run(listed[:3])
    stored = ids()

    board.change(mapping=after)
    assert board.run(listed).new == 1
    assert (Listing.objects.count(), ids().items() >= stored.items()) == (4, True)
    assert counts(board.run()) == {"unchanged": 4}


def test_a_new_item_takes_nothing_from_a_twin_that_is_still_listed(publisher):
    board = publisher(render=json.dumps, mapping=mapping("id", "link"))
    board.run(items(1))
    first = Listing.objects.get()
    board.change(default_company="Acme")
    board.run([item(1, id="twin"), item(1)])
    assert (Listing.objects.count(), Listing.objects.get(pk=first.pk).source_id) == (2, "id-1")


def test_the_old_address_closes_once_the_new_one_is_read_whole(window, server):
    window.run(items(1))
    window.run(items(2, 3))
    kept = ids()["Role 3"]
    window.change(url=server.url("/moved"))
    moved = rss([item(3, id="other-id"), item(4)])

    server.serve("/moved", Reply(moved[:-20]))
    assert (window.run().status, titles(is_active=False)) == ("failed", [])

    server.serve("/moved", Reply(moved))
    assert window.run().closed == 2
    assert (titles(is_active=True), ids()["Role 3"]) == (["Role 3", "Role 4"], kept)


def test_a_new_key_in_the_address_is_no_move(window, server):
    window.run(items(1))
    window.change(url=server.url("/window?api_key=0123456789"))
    server.serve("/window?api_key=0123456789", Reply(rss(items(2))))
    window.run(items(2))
    assert titles(is_active=True) == ["Role 1", "Role 2"]


def test_excluded_items_are_neither_sanitised_nor_written(publisher, monkeypatch):
    board = publisher(rules={"exclude": {"title": ["chef"]}})
    listed = [item(0), *(item(n, title="Chef", description="<p>Text</p>") for n in range(1, 60))]
    board.run(listed)
    monkeypatch.setattr(item_module, "clean_description", None)
    monkeypatch.setattr("importer.feeds.importing.intake.listings_lock", None)
    assert counts(board.run()) == {"unchanged": 1, "filtered": 59}


def test_a_feed_that_is_loaded_without_its_listings_is_read_whatever_its_etag(window, tmp_path):
    window.run(items(1, 2), ETag='"a"')
    call_command("dumpdata", "feeds.feed", output=tmp_path / "feed.json")
    for model in (Copy, Listing, Feed):
        model.objects.all().delete()
    call_command("loaddata", tmp_path / "feed.json", verbosity=0)
    assert counts(window.run()) == {"new": 2}


def test_a_reused_name_starts_with_no_history(publisher):
    for _ in range(2):
        board = publisher("board")
        board.run(items(1))
        operations.remove(board.feed)
    publisher("board")
    assert set(ImportLog.objects.values_list("source", flat=True)) == {"board (removed)"}
    assert {name: sums["new"] for name, sums in history.totals_by_source().items()} == {"board (removed)": 2}
