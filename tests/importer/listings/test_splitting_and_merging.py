import pytest

from importer.feeds import operations
from importer.listings import corrections
from importer.listings.models import Copy, Listing, Tombstone
from tests.publisher import counts, indeed, item, items, titles


@pytest.fixture
def second(publisher):
    return publisher("second")


@pytest.fixture
def shared(window, second):
    window.run([item(1, description="First")])
    second.run([item(1, description="Second")])
    return Listing.objects.get()


def by_source():
    return {listing.source: listing for listing in Listing.objects.all()}


@pytest.mark.parametrize("changer", ["window", "second"])
def test_copies_that_stop_matching_part_and_the_older_keeps_the_id(shared, changer, request):
    log = request.getfixturevalue(changer).run([item(1, title="Chef", description="Changed")])

    listings = by_source()
    other = listings[({"window", "second"} - {changer}).pop()]
    assert counts(log) == {"updated": 1}
    assert listings["window"].pk == shared.pk != listings["second"].pk
    assert (listings[changer].title, listings[changer].sources) == ("Chef", [changer])
    assert (other.title, other.sources) == ("Role 1", [other.source])
    assert other.description == {"window": "<p>First</p>", "second": "<p>Second</p>"}[other.source]


@pytest.mark.parametrize("changer", ["window", "second"])
def test_items_that_come_to_match_make_one_listing_with_the_older_id(window, second, changer, request):
    window.run([item(1, title="Chef" if changer == "window" else "Cook")])
    second.run([item(1, title="Chef" if changer == "second" else "Cook")])
    before = by_source()

    log = request.getfixturevalue(changer).run([item(1, title="Cook")])

    listing = Listing.objects.get()
    assert counts(log) == {"updated": 1}
    assert (listing.pk, listing.title, listing.sources) == (before["window"].pk, "Cook", ["window", "second"])
    assert Tombstone.objects.get().pk == before["second"].pk


def test_a_title_that_changes_in_each_feed_in_turn_ends_in_the_same_listing(shared, window, second):
    for feed in (second, window):
        feed.run([item(1, title="Chef")])
    assert Listing.objects.values_list("pk", "title").get() == (shared.pk, "Chef")


def test_two_items_that_swap_their_titles_each_join_their_new_match(window, second):
    link = "https://careers.example/all"
    for feed in (window, second):
        feed.run([item(1, link=link), item(2, link=link)])
    second.run([item(1, link=link, title="Role 2"), item(2, link=link, title="Role 1")])
    assert titles(sources=["window", "second"]) == titles() == ["Role 1", "Role 2"]


def test_two_items_of_one_feed_never_share_a_listing(shared, second):
    second.run([item(1), item(2)])
    second.run([item(1), item(1, id="id-2")])
    assert titles() == ["Role 1", "Role 1"]


def test_a_hidden_job_stays_hidden_through_a_split_and_a_merge(shared, window, second):
    corrections.set_hidden([shared.pk], True, by="operator")
    corrections.correct(shared.pk, {"company": "Acme"})
    second.run([item(1, title="Chef")])
    assert {(one.hidden_by, one.company) for one in Listing.objects.filter(hidden=True)} == {
        ("operator", "Acme"),
        ("operator", None),
    }

    corrections.set_hidden([shared.pk], False)
    second.run(items(1))
    assert Listing.objects.values_list("hidden", "company").get() == (True, "Acme")


def test_a_closed_copy_that_comes_back_as_another_job_leaves_the_listing(publisher, window):
    older = publisher("older", indeed)
    older.run(items(1, 2))
    window.run(items(1))
    for _ in range(2):
        older.run(items(2))
    listing = Listing.objects.get(title="Role 1")

    older.run([item(1, title="Chef"), item(2)])
    assert Listing.objects.values_list("title", "sources").get(pk=listing.pk) == ("Role 1", ["window"])
    assert titles(is_active=True) == ["Chef", "Role 1", "Role 2"]


def test_a_description_is_stored_once(window, second, publisher):
    window.run([item(1, description="Same")])
    second.run([item(1, description="Same")])
    publisher("third").run([item(1, description="Other")])
    stored = Copy.objects.order_by("pk").values_list("description", flat=True)
    assert list(stored.all()) == [None, None, "<p>Other</p>"]
    assert not any("description" in copy.said for copy in Copy.objects.all())

    window.run(items(1))
    assert list(stored.all()) == [None, "<p>Same</p>", "<p>Other</p>"]
    operations.remove(window.feed)
    assert (Listing.objects.get().description, list(stored.all())) == ("<p>Same</p>", [None, "<p>Other</p>"])
