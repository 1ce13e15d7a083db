import json
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from dashboard.alerts import watch, webhook
from dashboard.attention import Concern, Kind
from tests.feedserver import FeedServer, Reply
from tests.harness import eventually
from tests.importer.delivery.rig import command

HOOK = "/services/T1/open-sesame"
NOW = timezone.now()


@pytest.fixture
def slack(db, settings):
    with FeedServer() as server:
        settings.ALERT_WEBHOOK_URL = server.serve(HOOK, "ok")
        server.texts = lambda: [json.loads(request.body)["text"] for request in server.requests]
        yield server


def feed(name, cause="HTTP 500."):
    return Concern(Kind.FEED, f"The feed {name} is failing", cause, f"jobmill feeds run {name}", name)


def check(minutes, *concerns):
    return watch.post_changes(list(concerns), NOW + timedelta(minutes=minutes))


def test_a_concern_is_posted_once_when_it_starts_and_once_when_it_ends(slack):
    posted = [check(0, feed("a")), check(2, feed("a")), check(4, feed("a", "HTTP 502.")), check(6), check(8)]
    assert posted == [0, 1, 0, 1, 0]
    assert slack.texts() == [
        "Jobmill needs attention: The feed a is failing. HTTP 500. (jobmill feeds run a)",
        "Jobmill, resolved: The feed a is failing.",
    ]


def test_a_brief_concern_is_never_posted(slack):
    assert [check(0, feed("a")), check(1), check(2, feed("a"))] == [0, 0, 0]


def test_a_failed_post_is_made_again_and_shows_no_secret(slack):
    slack.serve(HOOK, Reply(status=500), "ok")
    check(0, feed("a"))
    with pytest.raises(webhook.NotPosted, match=r"^The webhook answered HTTP 500\.$"):
        check(2, feed("a"))
    assert check(3, feed("a")) == 1


def test_a_feeds_words_stay_text_and_a_flood_comes_in_parts(slack):
    concerns = [feed(str(number), "<!channel> R&D\nmore") for number in range(25)]
    assert [check(minutes, *concerns) for minutes in (0, 2, 3, 4)] == [0, 20, 5, 0]
    assert "&lt;!channel&gt; R&amp;D more" in slack.texts()[0]


def test_processes_take_turns(slack, redis):
    assert [watch.take_turn(), watch.take_turn()] == [0, None]


def test_the_commands(slack, redis, settings):
    command("test", group="alerts")
    command("send", group="alerts")
    assert "No worker is running" in slack.texts()[1]
    assert "No worker is running" in command("list", group="alerts")
    assert command("send", group="alerts") == "Changes posted: 0.\n"
    settings.ALERT_WEBHOOK_URL = ""
    with pytest.raises(CommandError, match="ALERT_WEBHOOK_URL"):
        command("send", group="alerts")


def test_the_scheduler_reports_that_no_worker_runs(jobmill, slack):
    watch.post_changes([Concern(Kind.NO_WORKER, "", "", "")], NOW - watch.GRACE)
    jobmill.start("runscheduler", ALERT_WEBHOOK_URL=slack.url(HOOK))
    assert "No worker is running" in eventually(slack.texts)[0]
