"""Which details an import asks for, and what it makes of those that fail."""

from dramatiq.middleware import Shutdown

from importer.feeds import operations
from importer.feeds.actors import import_message
from importer.feeds.fetching.memory import StoredMemory
from importer.feeds.models import Detail, Feed, ImportLog
from importer.listings.models import Listing
from scheduler.worker.inline import run_here
from tests.feedserver import Reply
from tests.publisher import counts

ALL = list(range(25))


def listing(number):
    return Listing.objects.get(external_id=str(number))


def last_counts():
    return counts(ImportLog.objects.latest("pk"))


def test_only_new_changed_and_old_details_are_fetched(board, wait):
    board.run()
    assert (board.asked(), last_counts()) == (([0, 20], ALL), {"new": 25})
    board.run()
    assert (board.asked(), last_counts()) == (([0, 20], []), {"unchanged": 25})

    board.post(3, "Head Cook")
    board.post(25, "Baker")
    board.run()
    assert (board.asked()[1], last_counts()) == ([25, 3], {"new": 1, "updated": 1, "unchanged": 24})

    del board.titles[25]
    wait(days=8)
    board.run()
    assert (board.asked()[1], Detail.objects.count()) == (ALL, 25)


def test_a_failed_detail_leaves_what_the_list_said_and_is_tried_again(board):
    board.detail_faults = {3: [Reply(status=500)], 4: ["{}"], 5: ['{"jobPosting']}
    board.run()
    assert (listing(3).location, listing(3).description, last_counts()) == ("Oslo", None, {"new": 25})

    board.asked()
    board.run()
    assert (board.asked()[1], listing(3).description) == ([3, 4, 5], "<p>About 3</p>")


def test_a_detail_that_fails_later_loses_nothing(board, wait):
    board.run()
    wait(days=8)
    board.post(4, "Head Cook")
    board.detail_faults = {3: [Reply(status=500)], 4: [Reply(status=500)]}
    board.run()
    assert (listing(4).title, listing(4).description) == ("Head Cook", "<p>About 4</p>")
    assert last_counts() == {"updated": 1, "unchanged": 24}


def test_a_detail_that_keeps_failing_is_asked_for_less_often(board, wait):
    board.detail_faults[3] = [Reply(status=404)] * 9
    for _ in range(5):
        board.run()
    assert board.asked()[1].count(3) == 3
    wait(hours=3)
    board.run()
    assert board.asked()[1] == [3]


def test_a_server_that_is_down_is_not_asked_for_every_detail(board):
    board.detail_faults = {number: [Reply(status=500)] for number in ALL}
    board.run()
    assert (board.asked()[1], last_counts()) == (ALL[:10], {"new": 25})
    board.run()
    assert board.asked()[1] == ALL[10:20]


def test_a_bot_challenge_ends_the_details_at_once(board):
    board.detail_faults[2] = [Reply("", 403, {"cf-mitigated": "challenge"})]
    board.run()
    assert (board.asked()[1], last_counts()) == ([0, 1, 2], {"new": 25})
    assert "bot challenge (Cloudflare)" in ImportLog.objects.get().as_json()["notes"]


def test_an_import_that_is_stopped_keeps_its_pages_and_details(board, monkeypatch):
    def stop_at_the_tenth(memory, done, total, text):
        if done == 10:
            raise Shutdown

    with monkeypatch.context() as patch:
        patch.setattr(StoredMemory, "report", stop_at_the_tenth)
        board.run()
    assert board.asked() == ([0, 20], ALL[:10])
    board.run()
    assert (board.asked(), last_counts()) == (([], ALL[10:]), {"new": 25})


def test_details_go_with_their_feed(board):
    board.run()
    operations.remove(Feed.objects.get())
    assert not Detail.objects.exists()


def test_a_sitemap_under_a_crawl_delay_is_read_in_turns_and_follows_lastmod(window, server, wait):
    def publish(changed):
        urls = f"<url><loc>/jobs/1</loc><lastmod>{changed}</lastmod></url><url><loc>/about</loc></url>"
        window.answer(f"<urlset>{urls}</urlset>")

    def import_in_turns():
        server.requests.clear()
        turns = 1
        while run_here(import_message(window.feed)).state == "SCHEDULED" and turns < 5:
            turns += 1
            wait(seconds=11)
        wait(seconds=11)
        return turns, [request.path for request in server.requests]

    posting = '<script type="application/ld+json">{"@type": "JobPosting", "title": "Cook"}</script>'
    server.serve("/robots.txt", "User-agent: *\nCrawl-delay: 10")
    server.serve("/jobs/1", Reply(status=301, headers={"Location": "/jobs/1/"}))
    server.serve("/jobs/1/", f"<html>{posting}</html>")
    server.serve("/about", "<html>About us</html>")

    publish("2026-01-01")
    assert import_in_turns() == (2, ["/window", "/robots.txt", "/jobs/1", "/jobs/1/", "/about"])
    assert last_counts() == {"new": 1}
    assert import_in_turns() == (1, ["/window"])
    publish("2026-01-02")
    assert import_in_turns() == (1, ["/window", "/robots.txt", "/jobs/1", "/jobs/1/"])
