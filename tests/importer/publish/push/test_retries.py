import random
from datetime import timedelta

import pytest

from importer.delivery.models import Delivery
from importer.listings.corrections import set_hidden
from importer.publish.push import actors
from tests.feedserver import Raw, Reply
from tests.importer.delivery.rig import command
from tests.importer.publish.push.partner import holdings
from tests.listings import store


def test_a_retry_keeps_its_webhook_id(push, partner, work):
    store("Cook")
    push()
    partner.fail_with(Reply(status=500))
    work(seconds=1)
    partner.fail_with(None)
    work()
    assert (len(partner.ids), len(set(partner.ids)), partner.heard()) == (2, 1, ["created Cook"])


def test_what_the_partner_turned_away_still_folds(push, partner, work):
    _, brief = store("Cook 1", key="a"), store("Cook Brief")
    push()
    partner.fail_with(Reply(status=503))
    work(seconds=5)
    store("Cook 2", key="a"), set_hidden([brief.pk], True)
    partner.fail_with(None)
    work()
    assert (partner.heard(), len(set(partner.ids))) == (["created Cook 2"], 3)
    assert Delivery.objects.get().status == "processed"


def test_an_event_whose_answer_was_lost_is_repeated_before_the_next(push, partner, work):
    store("Cook 1", key="a")
    push()
    partner.fail_with(Raw(), applying=True)
    work(seconds=1)
    store("Cook 2", key="a")
    partner.fail_with(None)
    work()
    assert partner.heard() == ["created Cook 1", "updated Cook 2"]
    assert partner.ids[0] == partner.ids[1] != partner.ids[2]


def test_a_listing_that_may_have_arrived_is_closed_at_once(push, partner, work):
    listing = store("Cook")
    push("--warmup", "1")
    partner.fail_with(Reply(status=500), applying=True)
    work(seconds=1)
    set_hidden([listing.pk], True)
    partner.fail_with(None)
    work(seconds=2)
    assert partner.heard() == ["created Cook", f"closed {listing.pk}"]


def test_an_event_that_was_given_up_comes_back_by_itself_and_a_rejected_one_on_request(
    push, partner, work, rig
):
    store("Cook Unlucky"), store("Cook Refused")
    push()
    partner.fault = lambda event: (Reply(status=500 if "Unlucky" in event["data"]["title"] else 422), False)
    work(hours=2)
    assert rig.status("partner").failed == 2
    partner.fail_with(None)
    actors.check_pushes()
    work()
    assert partner.heard() == ["created Cook Unlucky"]
    assert command("retry", "--target", "partner") == "Queued 1 again.\n"
    work()
    assert (partner.heard(), len(set(partner.ids))) == (["created Cook Refused"], 2)


def test_old_records_are_pruned_without_sending_anything_again(push, partner, work, rig):
    store("Cook")
    push()
    work()
    rig.now += timedelta(days=31)
    actors.check_pushes()
    work()
    assert (Delivery.objects.count(), len(partner.ids)) == (0, 1)


@pytest.mark.parametrize("seed", range(3))
def test_the_partner_ends_with_what_the_channel_holds(push, partner, work, channel, settings, seed):
    settings.RETRY_DELAY_SECONDS, dice = 2, random.Random(seed)
    faults = [None, None, (Reply(status=503), False)]
    faults += [(reply, applying) for reply in (Reply(status=500), Raw()) for applying in (True, False)]
    partner.fault = lambda event: dice.choice(faults)
    push()
    for step in range(20):
        listing = store(f"{dice.choice(['Cook', 'Cook', 'Baker'])} {step}", key=dice.choice("abc"))
        set_hidden([listing.pk], dice.random() < 0.2)
        work(seconds=dice.choice([0.001, 1, 3]))
    partner.fail_with(None)
    work()
    actors.check_pushes()
    work()
    assert partner.held == holdings(channel)
    assert not Delivery.objects.exclude(status="processed").exists()
