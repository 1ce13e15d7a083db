"""The overview: concerns with their buttons, figures and charts."""

import json
import re
from datetime import timedelta
from html import unescape
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone
from lxml.html import fromstring

from config.local import startup
from dashboard.admin.shared.charts import Chart, Column
from dashboard.attention import current
from importer.delivery.models import Day, Gate
from importer.feeds.models import Feed, ImportLog
from importer.listings import rederivation
from importer.listings.followers.registry import active_followers
from importer.listings.models import Listing
from importer.mirror.status import mirror_status
from scheduler import control
from scheduler.models import Schedule, Task, Worker
from scheduler.periodic import schedules
from tests.actors import echo
from tests.dashboard.admin.records import dead_letter, imported_feed, rss
from tests.feedserver import Reply
from tests.harness import work_off


def attention(visitor):
    return re.search(r'id="attention".*?</section>', visitor.read("/admin/"), re.DOTALL)[0]


def actions(visitor):
    return re.findall(r'formaction="/admin/do/(\w+)/', attention(visitor))


def test_a_new_install_offers_to_start_the_paused_feeds(operator, server):
    url = server.serve("/feed", rss("Baker"))
    Feed.objects.create(name="bakery", url=url, paused=True, interval=timedelta(hours=1))
    query = re.search(r'/do/resume_feeds/([^"]*)"', attention(operator))[1]
    assert operator.act("resume_feeds", every=unescape(query)) == "Resumed 1 feed."
    work_off()
    assert ImportLog.objects.get().new == 1
    assert actions(operator) == []


def test_each_concern_has_its_cause_and_for_an_operator_its_button(operator, viewer, server, settings):
    imported_feed(server, "bakery", "Baker")
    Feed.objects.update(problem="failing", last_error="The oven is cold.")
    dead_letter()
    Worker.objects.create(
        name="w", host="here", pid=1, threads=1, queues=["default"], seen_at="2999-01-01T00:00Z"
    )
    control.pause_queue("default")
    echo.send()
    (settings.PENDING_DIR / "a.json").write_text("{}")
    Gate.objects.update_or_create(
        defaults={"blockage": "The API refuses the key.", "probe_at": timezone.now()}
    )
    html = attention(viewer)
    for cause in ("The oven is cold.", "The API refuses the key.", "jobmill runscheduler", "1 dead letter"):
        assert cause in html
    assert actions(operator) == ["resume_queue", "probe_delivery", "pause_feeds", "import_now", "retry_tasks"]
    assert actions(viewer) == []


def test_a_paused_schedule_is_a_concern_only_if_imports_or_deliveries_need_it(viewer):
    schedules.sync_declared(timezone.now())
    Schedule.objects.filter(name__in=["import_due_feeds", "prune_import_logs"]).update(paused=True)
    assert re.findall(r"The schedule (\w+) is paused", attention(viewer)) == ["import_due_feeds"]


def test_very_large_numbers_are_bounded_or_estimated_and_say_so(viewer, server, monkeypatch, settings):
    imported_feed(server, "town", "Baker", "Smith", "Tailor")
    settings.MONGODB_URI = startup.home().mongodb_uri  # The status never connects to it.
    monkeypatch.setattr("dashboard.admin.overview.MOST_COUNTED", 0)
    monkeypatch.setattr("dashboard.admin.overview.MOST_DUE_COUNTED", 2)
    shown = viewer.get("/admin/").context
    assert shown["active_listings"].startswith("≈")
    assert shown["mirror"].summary().startswith("at least ")
    assert shown["mirror"].due < mirror_status().due


def test_the_mirror_is_synced_on_request(operator):
    operator.act("sync_mirror")
    assert Task.objects.get().actor == "sync_mirror"


def test_figures_and_charts_come_from_the_records(viewer, server, settings):
    imported_feed(server, "town", "Baker", "Smith")
    dead_letter()
    Day.objects.create(date=timezone.localdate() - timedelta(days=2), quota=50, sent=50, counts=True)
    for n in range(120):
        (settings.PENDING_DIR / f"{n}.json").write_text("{}")
    shown = viewer.get("/admin/").context
    assert shown["active_listings"] == "2"
    assert shown["by_day"].totals == [("new", "good", 2), ("updated", "busy", 0), ("failed", "bad", 1)]
    succeeded = Task.objects.filter(state="SUCCEEDED").count()
    assert shown["by_hour"].totals == [("succeeded", "good", succeeded), ("failed", "bad", 1)]
    assert shown["ramp"].totals == [("sent", "busy", 50), ("planned", "planned", 120)]
    assert [(row["feed"].name, row["imports"], row["new"]) for row in shown["sources"]] == [("town", 1, 2)]


def test_the_sample_is_not_counted_among_the_paused_feeds(viewer, server):
    for name in ("sample", "bundled"):
        Feed.objects.create(
            name=name, url=server.url(), paused=True, is_sample=name == "sample", interval=timedelta(hours=1)
        )
    assert "0 active feeds, 1 paused" in viewer.read("/admin/")


def test_the_sources_tell_failed_imports_from_failed_items(operator, server):
    feed = imported_feed(server, "town", "Baker", "Smith")
    server.serve("/town", Reply(status=403))
    for _ in range(2):
        operator.act("import_now", feed.pk)
        work_off()
    table = fromstring(operator.read("/admin/")).get_element_by_id("sources")
    row = dict(zip(*([cell.text_content() for cell in table.iter(tag)] for tag in ("th", "td")), strict=True))
    assert (row["Imports"], row["Failed imports"], row["Failed items"]) == ("3", "2", "1")


@pytest.mark.parametrize(
    ("values", "ceiling", "axis"), [({}, None, 2), ({"a": 30, "b": 11}, None, 60), ({"a": 1}, 800, 800)]
)
def test_the_axis_is_round_and_holds_the_whole_stack(values, ceiling, axis):
    assert Chart({"a": "good", "b": "bad"}, [Column("", values, ceiling)]).axis == (axis, axis // 2, 0)


def test_starting_the_feeds_leaves_those_that_were_paused_on_purpose(operator, server):
    Feed.objects.create(name="bundled", url=server.url(), paused=True, interval=timedelta(hours=1))
    imported_feed(server, "added_paused", paused=True)
    operator.act("pause_feeds", imported_feed(server, "paused_later", "Baker").pk)
    query = re.search(r'/do/resume_feeds/([^"]*)"', attention(operator))[1]
    assert current(timezone.now())[-1].command == "jobmill feeds resume bundled"
    operator.act("resume_feeds", every=unescape(query))
    assert Feed.objects.get(paused=False).name == "bundled"


@pytest.mark.parametrize("remedy", ["import_now", "remove_feeds", "retry_tasks"])
def test_a_failing_feed_is_named_at_once_and_one_click_clears_all_its_warnings(operator, server, remedy):
    feed = imported_feed(server, "bakery", "Baker")
    server.serve("/bakery", Reply(status=403))
    for _ in range(3):
        operator.act("import_now", feed.pk)
        work_off()
        assert "The feed bakery" in attention(operator)
    assert "3 dead letters" in attention(operator)

    server.serve("/bakery", rss("Baker"))
    operator.act(remedy, every="")
    work_off()
    assert not re.search("bakery|dead letter", attention(operator))


def test_status_shows_a_follower_that_is_behind_and_the_progress_of_deriving(db, server, monkeypatch):
    def status(*flags):
        call_command("status", *flags, stdout=(out := StringIO()))
        return out.getvalue()

    imported_feed(server, "town", "Baker", "Smith")
    Listing.objects.update(updated_at=timezone.now() - timedelta(hours=1))
    monkeypatch.setattr("importer.listings.derivation.VERSION", 1_000)
    for expected in ("The follower search is behind", "jobmill followers sync search", "0 of 2 are done"):
        assert expected in status()
    assert json.loads(status("--json"))["deriving"] == {"done": 0, "total": 2}

    while rederivation.derive_next_batch():
        pass
    for name in active_followers():
        call_command("followers", "sync", name, stdout=StringIO())
    assert not re.search("behind|derived", status())
