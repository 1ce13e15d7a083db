from datetime import UTC, datetime, timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from dashboard.api import cursors, tokens
from dashboard.api.actors import prune_tombstones
from dashboard.api.models import ChangeHistory, Token
from dashboard.api.routes import changes as route
from importer.feeds import operations
from importer.listings import corrections
from importer.listings.followers.registry import active_followers
from importer.listings.models import Listing, Tombstone
from importer.mirror.models import Collection, Progress
from tests.listings import feed_named, store


def day(number):
    return datetime(2024, 1, number, tzinfo=UTC)


def test_changes_tell_of_new_changed_closed_hidden_and_removed_listings(data):
    stored = [
        store("Changed"),
        store("Closed"),
        store("Hidden"),
        store("Removed", feed="other"),
        store("Same"),
    ]
    start = data("jobs/changes", cursor="")
    assert [change["job"]["_id"] for change in start["changes"]] == [listing.pk for listing in stored]
    store("Changed", company="Acme")
    store("Closed", expires_at=day(1))
    corrections.set_hidden([stored[2].pk], True)
    operations.remove(feed_named("other"))

    first = data("jobs/changes", cursor=start["cursor"], limit=2)
    assert [(c["job"]["company"], c["job"]["isActive"]) for c in first["changes"]] == [
        ("Acme", True),
        (None, False),
    ]
    rest = data("jobs/changes", cursor=first["cursor"])
    assert rest["changes"] == [{"_id": listing.pk, "removed": True, "job": None} for listing in stored[2:4]]
    assert (first["hasMore"], rest["hasMore"]) == (True, False)


def test_a_withheld_listing_is_a_removed_one(data):
    Listing.objects.filter(pk=store("Dropped").pk).update(withheld=True)
    assert [change["removed"] for change in data("jobs/changes")["changes"]] == [True]


@pytest.mark.parametrize("letter", ["x", "é"])
def test_a_page_is_bounded_by_size_and_nothing_is_skipped(api, monkeypatch, letter):
    monkeypatch.setattr(route, "PAGE_BYTES", 20_000)
    stored = [
        store(f"Role {n}", description=letter * size).pk for n, size in enumerate([30_000, *[2_000] * 9])
    ]
    seen, page = [], {"cursor": "", "hasMore": True}
    while page["hasMore"]:
        response = api.get("/api/jobs/changes", {"cursor": page["cursor"]})
        page = response.json()["data"]
        assert len(page["changes"]) == 1 or len(response.content) < 20_200
        seen += [change["_id"] for change in page["changes"]]
    assert seen == stored


def refusal(api, cursor):
    response = api.get("/api/jobs/changes", {"cursor": cursor})
    assert response.status_code == 410
    assert response.json()["error"].endswith("start again with no cursor")
    return response.json()["error"]


def test_a_cursor_of_an_earlier_release_works_unless_it_is_past_the_end(api, data):
    first, second = store("First"), store("Second")
    assert data("jobs/changes", cursor=first.sequence)["cursor"] == str(second.sequence)
    assert "restored" in refusal(api, second.sequence + 1)


@pytest.mark.parametrize(
    "restore", [cursors.end_all_cursors, lambda: ChangeHistory.objects.update(table_id=F("table_id") + 1)]
)
def test_after_a_restore_an_old_cursor_is_refused_even_once_the_sequence_has_passed_it(api, data, restore):
    store("First")
    for number in range(2):
        old = data("jobs/changes")["cursor"]
        restore()
        store(f"Later {number}")
        assert "restored" in refusal(api, old)
        assert data("jobs/changes", cursor=data("jobs/changes")["cursor"])["changes"] == []


@pytest.fixture
def removed(data):
    """A cursor that has not seen a removal of long ago."""
    store("First"), store("Second"), store("Gone", feed="other")
    cursor = data("jobs/changes")["cursor"]
    data("jobs/changes", cursor=cursor)
    operations.remove(feed_named("other"))
    long_ago = timezone.now() - timedelta(days=cursors.TOMBSTONE_DAYS + 1)
    Tombstone.objects.update(removed_at=long_ago)
    ChangeHistory.objects.update(began_at=long_ago)
    return cursor


def is_pruned(*, catch_up=True):
    for follower in active_followers().values() if catch_up else ():
        follower.catch_up()
    prune_tombstones()
    return not Tombstone.objects.exists()


def test_a_tombstone_is_kept_until_every_follower_and_reader_has_passed_it(api, data, removed):
    assert not is_pruned()
    page = data("jobs/changes", cursor=removed)
    assert [change["removed"] for change in page["changes"]] == [True]
    assert not is_pruned()  # The answer may have been lost on its way.
    data("jobs/changes", cursor=page["cursor"])
    active_followers()["search"].rebuild()
    assert not is_pruned(catch_up=False)
    assert is_pruned()

    assert data("jobs/changes", cursor=page["cursor"])["changes"] == []
    assert "forgotten" in refusal(api, removed)
    anew = data("jobs/changes", limit=1)
    assert data("jobs/changes", cursor=anew["cursor"])["changes"][0]["job"]["title"] == "Second"


def test_a_revoked_token_and_a_mirror_that_is_off_hold_nothing_up(removed):
    Progress.objects.create(collection=Collection.LISTINGS, cursor=int(removed), confirmed=1)
    tokens.revoke(Token.objects.all())
    assert is_pruned()
    assert Progress.objects.get().confirmed is None


@pytest.mark.parametrize(("table", "column"), [(Tombstone, "removed_at"), (ChangeHistory, "began_at")])
def test_nothing_is_pruned_soon_after_a_removal_or_an_upgrade(removed, table, column):
    tokens.revoke(Token.objects.all())
    table.objects.update(**{column: timezone.now()})
    assert not is_pruned()
