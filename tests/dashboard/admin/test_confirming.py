"""Asking before an action, and reporting what it did."""

import pytest
from django.contrib.admin.models import LogEntry

from importer.feeds.models import Feed
from importer.listings.models import Listing
from scheduler import control
from tests.actors import echo
from tests.dashboard.admin.conftest import form_values
from tests.dashboard.admin.records import dead_letter, imported_feed
from tests.harness import work_off

FROM_A_BUTTON = {"agreed": "0", "next": "/admin/feeds/listing/"}


def test_all_matches_are_counted_and_named_before_any_is_hidden(operator, server):
    imported_feed(server, "many", "Baker", *(f"Role {n:02}" for n in range(60)))
    url = "/admin/do/hide/?q=role"
    question = operator.post(url, FROM_A_BUTTON | {"every": "1"}).text
    assert "Hide 60 listings?" in question
    assert "and 52 more" in question
    assert not Listing.objects.filter(hidden=True).exists()

    assert "Hid 60 listings." in operator.post(url, form_values(question), follow=True).text
    assert Listing.objects.get(hidden=False).title == "Baker"
    assert LogEntry.objects.get().object_repr.startswith("60 listings: Role ")


def test_the_question_counts_only_what_the_action_can_change(operator):
    ids = [dead_letter(), dead_letter(), echo.send().message_id]
    question = operator.post("/admin/do/discard_tasks/", FROM_A_BUTTON | {"chosen": ids}).text
    assert "Discard 2 tasks?" in question


@pytest.mark.parametrize(("action", "status"), [("pause_feeds", 302), ("remove_feeds", 200)])
def test_one_record_is_asked_about_only_if_the_action_cannot_be_undone(operator, server, action, status):
    feed = imported_feed(server, "bakery", "Baker")
    assert operator.post(f"/admin/do/{action}/", FROM_A_BUTTON | {"chosen": feed.pk}).status_code == status
    assert Feed.objects.get().paused == (status == 302)


def test_it_asks_again_if_many_more_match_by_then(operator):
    url = "/admin/do/cancel_tasks/?actor=echo"
    control.send_many(echo.message() for _ in range(3))
    question = operator.post(url, FROM_A_BUTTON | {"every": "1"}).text
    control.send_many(echo.message() for _ in range(20))
    again = operator.post(url, form_values(question)).text
    assert "Cancel 23 tasks?" in again
    assert "nothing has been done yet" in again


def test_a_bulk_action_is_one_row_of_activity_which_can_be_searched(operator, server):
    control.send_many(echo.message() for _ in range(100))
    operator.act("cancel_tasks", every="?actor=echo")
    operator.act("pause_feeds", imported_feed(server, "bakery", "Baker").pk)

    def found(words):
        rows = operator.get("/admin/admin/logentry/", {"q": words}).context["cl"].result_list
        return [row.change_message for row in rows]

    assert found("operator") == ["Paused 1 feed.", "Cancelled 100 tasks."]
    assert found("bakery") == ["Paused 1 feed."]


def test_a_list_gives_its_total_and_says_when_that_is_a_bound(viewer, monkeypatch):
    control.send_many(echo.message() for _ in range(70))
    assert "Rows 1 to 50 of 70" in viewer.read("/admin/scheduler/task/", actor="echo")
    monkeypatch.setattr("dashboard.admin.shared.lists.MOST_COUNTED", 60)
    assert "Rows 1 to 50 of over 60" in viewer.read("/admin/scheduler/task/", actor="echo")
    assert "Rows 51 to 70 of 70" in viewer.read("/admin/scheduler/task/", actor="echo", p=2)


def test_several_feeds_are_removed_together_after_one_question(operator, server):
    *going, _ = (imported_feed(server, name, name).pk for name in ("bakery", "forge", "mill"))
    asked = operator.post("/admin/do/remove_feeds/", {"chosen": going, "agreed": "0"})
    assert asked.context["heading"] == "Remove 2 feeds?"
    operator.post("/admin/do/remove_feeds/", {"chosen": going, "agreed": "2"})
    work_off()
    assert Listing.objects.get().title == "mill"
