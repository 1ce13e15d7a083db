import json
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import transaction
from django.utils import timezone
from standardwebhooks import Webhook

from importer.delivery.models import Delivery, Target
from importer.feeds.removal import remove_with_listings
from importer.listings.corrections import set_hidden
from importer.listings.models import Listing
from importer.publish.push import actors
from importer.publish.push.models import Entry
from tests.importer.delivery.rig import command, targets
from tests.importer.publish.push.partner import holdings
from tests.listings import feed_named, store


def cook(title, days_old=0, **fields):
    return store(f"Cook {title}", posted_date=timezone.now() - timedelta(days=days_old), **fields)


def test_a_new_target_starts_with_what_the_channel_holds_newest_first(push, partner, work, channel, rig):
    cook("B", 2), cook("A", 1), cook("C", 3), store("Baker")
    push()
    assert rig.status("partner").pending == 3
    work()
    assert partner.heard() == ["created Cook A", "created Cook B", "created Cook C"]
    assert partner.held == holdings(channel)
    first = next(iter(partner.applied.values()))
    assert (list(first), first["timestamp"]) == (["type", "timestamp", "data"], "2041-03-04T09:00:00Z")


def test_from_now_takes_the_partner_to_hold_the_rest_already(push, partner, work):
    _, changing, closing = cook("Same"), cook("Old"), cook("Closing")
    push("--from-now")
    work()
    assert partner.heard() == []
    cook("New"), store("Cook Changed", key=changing.title), set_hidden([closing.pk], True)
    work()
    assert partner.heard() == [f"closed {closing.pk}", "updated Cook Changed", "created Cook New"]


def test_leaving_the_channel_for_any_reason_is_a_closing(push, partner, work, channel, rig):
    hidden, renamed, removed = cook("Hidden"), cook("Renamed"), cook("Removed", feed="other")
    edited_out, aged = cook("Sous"), cook("Aged", 20)
    push()
    work()
    partner.heard()
    (
        set_hidden([hidden.pk], True),
        store("Baker", key=renamed.title),
        remove_with_listings(feed_named("other")),
    )
    work()
    assert set(partner.heard()) == {f"closed {listing.pk}" for listing in (hidden, renamed, removed)}

    channel.where = "title:cook AND NOT title:sous AND age:<30d"
    channel.save()
    work()
    assert partner.heard() == [f"closed {edited_out.pk}"]

    # Time alone gives a listing no sequence number, and neither does this update.
    Listing.objects.filter(pk=aged.pk).update(posted_date=timezone.now() - timedelta(days=31))
    actors.check_pushes()
    work()
    assert (partner.heard(), partner.held) == ([f"closed {aged.pk}"], {})
    assert list(partner.applied.values())[-1]["data"] == {
        "_id": aged.pk,
        "source": "board",
        "externalId": aged.as_json()["externalId"],
        "link": None,
    }
    actors.refresh_push("partner")
    assert not Entry.objects.exists()


def test_changes_fold_into_the_event_that_waits(push, partner, work):
    back = cook("Back")
    push()
    work()
    partner.heard()
    command("pause", "--target", "partner")
    store("Cook 1", key="a"), set_hidden([back.pk, cook("Brief").pk], True)
    work()
    store("Cook 2", key="a"), set_hidden([back.pk], False)
    command("resume", "--target", "partner")
    work()
    assert [line for line in partner.heard() if line != "updated Cook Back"] == ["created Cook 2"]


def test_a_closing_waits_for_no_quota_and_lets_nothing_else_through(push, partner, work, rig):
    first, *_ = cook("A", 1), cook("B", 2), cook("C", 3)
    push("--warmup", "2,5")
    work(hours=14)
    assert partner.heard() == ["created Cook A", "created Cook B"]
    set_hidden([first.pk], True)
    work(seconds=5)
    assert partner.heard() == [f"closed {first.pk}"]
    assert rig.status("partner").waiting == "The day's quota is used up."
    work(hours=2)
    assert partner.heard() == ["created Cook C"]


def test_a_shape_makes_the_body_and_hides_changes_that_it_leaves_out(push, partner, work):
    listing = store("Cook", company="Acme")
    push("--body", "{action: type, id: data._id, name: data.title}")
    work()
    store("Cook", company="Globex")
    work()
    assert list(partner.applied.values()) == [{"action": "listing.created", "id": listing.pk, "name": "Cook"}]


def test_a_shape_that_fails_on_one_listing_fails_only_that_event_until_it_is_mended(push, partner, work, rig):
    store("Cook A", company="Acme"), store("Cook B")
    push("--body", "{size: data.title && length(data.company)}")
    work()
    assert "cannot be applied to listing.created" in Delivery.objects.get(status="failed").error_message
    assert (len(partner.ids), rig.status("partner").failed) == (1, 1)
    targets("edit", "partner", "--body", "")
    work()
    assert sorted(view["title"] for view in partner.held.values()) == ["Cook A", "Cook B"]
    assert rig.status("partner").failed == 0


def test_forgetting_sends_the_channel_again(push, partner, work):
    cook("A")
    push()
    work()
    command("reset", "--forget", "--target", "partner")
    work()
    assert partner.heard() == ["created Cook A"] * 2


def test_run_pushes_with_no_worker_and_no_follower(push, partner):
    push()
    listing = cook("A")
    assert command("run", "--target", "partner").startswith(f"listing.created {listing.pk}: Delivered.")


def test_a_made_secret_is_shown_once_and_signs_the_events(partner, work, rig):
    cook("A")
    url = rig.api.serve("/plain", "{}")
    secret = json.loads(targets("add", "partner", url, "--push", "cooks", "--json"))["secret"]
    work()
    [request] = rig.api.requests
    assert Webhook(secret).verify(request.body, dict(request.headers))["type"] == "listing.created"
    assert secret not in targets("list", "--json") + targets("edit", "partner", "--jitter", "1", "--json")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--push", "bakers"], "no channel bakers"),
        (["--body", "{a: "], "cannot be read"),
        (["--body", "length(data.title)"], "closing has only"),
        (["--body", "data.title"], "gives nothing"),
        (["--secret", "whsec_short"], "24 to 64 bytes"),
        (["--pending-dir", "here"], "no folders"),
    ],
)
def test_a_mistake_is_named_and_adds_nothing(push, options, reason):
    with pytest.raises(CommandError, match=reason):
        push(*options)
    assert not Target.objects.exists()


def test_a_channel_stays_for_as_long_as_it_is_pushed(push, channel):
    cook("A")
    push()
    with pytest.raises(ValidationError, match="partner pushes the channel"), transaction.atomic():
        channel.delete()
    targets("remove", "partner")
    channel.delete()
    assert not Entry.objects.exists()
