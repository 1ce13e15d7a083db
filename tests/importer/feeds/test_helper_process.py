"""A large import is derived in a helper process. The result is the same, whatever becomes of that process."""

import pickle
import socket
import sys
from unittest.mock import Mock

import psutil
import pytest
from django.utils import timezone

from importer.feeds import operations
from importer.feeds.importing import helper, helper_process, intake
from importer.listings.derivation import COLUMNS
from importer.listings.models import Copy, Listing
from importer.reading.item import Context, Item, RawListing
from scheduler.errors import Cancelled
from tests.feedserver import Reply
from tests.filled.feed import write_feed
from tests.harness import eventually
from tests.publisher import counts, item, rss

LISTED = [
    item(1, description="<p>Pay: €45,000 a year. Fully remote.<script>x()</script></p>", location="Köln"),
    item(2, title=""),
    item(3, expires="2020-01-01", description="It's $$5 \\ a {piece}, NULL"),
    item(4, description="<div>" * 2000),
    *(item(number, description=f'<p><a href="/{number}">Apply</a>') for number in range(5, 200)),
]


@pytest.fixture
def helped(monkeypatch, settings):
    """Every import is large enough. Gives a record of the batches that the importing process did itself."""
    monkeypatch.setattr(intake, "HELPED_FROM", 0)
    monkeypatch.setattr(intake, "BATCH", 10)
    settings.IMPORT_HELPER = True
    monkeypatch.setattr(helper, "pack_items", here := Mock(wraps=helper.pack_items))
    return here


def helpers(of=None):
    def is_helper(process):
        return process.status() != psutil.STATUS_ZOMBIE and helper_process.__name__ in process.cmdline()

    return list(filter(is_helper, psutil.Process(of).children()))


def outcome(log):
    listings = Listing.objects.order_by("sequence").values(*COLUMNS)
    copies = Copy.objects.order_by("pk").values("key", "digest", "said", "is_open", "expires_at")
    return log.status, counts(log), log.expired, log.failed_details, list(listings), list(copies)


def test_it_stores_what_the_import_would_have_stored_alone(window, helped, settings):
    with_helper = outcome(window.run(LISTED))
    assert with_helper[:3] == ("partial", {"new": 197, "failed": 2}, 1)
    assert (helped.call_count, helpers()) == (0, [])

    feed = window.feed
    operations.remove(feed)
    feed.pk, feed.fingerprint = None, ""
    operations.add(feed)
    settings.IMPORT_HELPER = False
    assert outcome(window.run(LISTED)) == with_helper
    assert helped.call_count == 20


def test_a_small_import_starts_none(window, helped, monkeypatch):
    monkeypatch.setattr(intake, "HELPED_FROM", 5_000)
    assert window.run(LISTED).new == 197
    assert helped.call_count == 20


def test_the_import_goes_on_if_it_dies(window, helped, monkeypatch, caplog):
    monkeypatch.setattr(intake, "WAITING_WITH_HELPER", (2, 2))
    monkeypatch.setattr(intake, "report_progress", lambda *progress: [each.kill() for each in helpers()])

    assert counts(window.run(LISTED)) == {"new": 197, "failed": 2}
    assert Listing.objects.get(title="Role 199").description.count("/199") == 1
    assert 0 < helped.call_count < 20
    assert caplog.text.count("helper process has ended") == 1


@pytest.mark.parametrize("python", ["/no/such/python", "/bin/false"])
def test_the_import_goes_on_if_it_cannot_start(window, helped, monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    assert counts(window.run(LISTED)) == {"new": 197, "failed": 2}
    assert helped.call_count == 20


def test_a_default_timeout_for_sockets_does_not_cut_it_off(helped):
    socket.setdefaulttimeout(0.001)
    try:
        with helper.Helper() as started:
            started.start()
            assert started.submit([], timezone.now())() == ([], {})
    finally:
        socket.setdefaulttimeout(None)
    assert helped.call_count == 0


def test_a_process_has_one_helper_at_a_time(window, helped):
    with helper.Helper() as first:
        first.start()
        assert counts(window.run(LISTED)) == {"new": 197, "failed": 2}
        assert (helped.call_count, len(helpers())) == (20, 1)


def test_it_ends_with_a_cancelled_import(window, helped, monkeypatch):
    monkeypatch.setattr(intake, "report_progress", Mock(side_effect=Cancelled))
    assert counts(window.run(LISTED)) == {"new": 8, "failed": 2}
    assert (Listing.objects.count(), helpers()) == (8, [])


def test_it_ends_with_a_damaged_feed_whose_sound_start_is_kept(window, helped):
    window.answer(Reply(rss(LISTED)[:-30]))
    log = window.run()
    assert (log.status, log.new, helpers()) == ("failed", 188, [])
    assert Listing.objects.count() == 188


def test_progress_is_that_of_the_stored_items(window, helped, monkeypatch):
    monkeypatch.setattr(intake, "report_progress", reported := Mock())
    window.run([item(number, description="x" * 10_000) for number in range(200)])
    done, total, text = reported.call_args_list[0].args
    assert (text, done < total / 5) == ("10 items", True)


def test_a_command_starts_one_early_and_leaves_none_behind(jobmill, tmp_path):
    command = jobmill.start("import_feed", write_feed(tmp_path / "feed.xml", 3), IMPORT_HELPER="true")
    (process,) = eventually(lambda: helpers(command.pid))
    assert (command.wait(), Listing.objects.count(), process.is_running()) == (0, 3, False)


def test_it_ends_when_the_importing_process_is_killed(jobmill, tmp_path):
    command = jobmill.start("import_feed", write_feed(tmp_path / "feed.xml", 6_000), IMPORT_HELPER="true")
    (process,) = eventually(lambda: helpers(command.pid))
    command.kill()
    eventually(lambda: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE)


def test_an_item_reaches_the_helper_whole():
    sent = Item(
        RawListing(title="Cook", link="/1"), Context(base_url="https://board.example", secrets=("k",))
    )
    received = pickle.loads(pickle.dumps(sent))
    assert vars(received) == vars(sent)
    assert received.raw.title == "Cook"
