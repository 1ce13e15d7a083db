import json
from datetime import timedelta

import pytest
from django.core.management import CommandError

from importer.delivery.models import Day, Delivery, Gate, Target
from importer.delivery.pace import gate, threads
from importer.delivery.posting import client
from scheduler.models import Worker
from tests.feedserver import Reply
from tests.importer.delivery.rig import OK, START, command, drop, folder, numbered, targets


@pytest.fixture
def other(rig):
    """The requests of a second target, which has a key in its address and in a header."""
    rig.api.serve("/other", OK)
    targets("add", "other", rig.api.url("/other?token=open-sesame"), "--header", "X-Key: second-sesame")
    return lambda: [request for request in rig.api.requests if request.path == "/other"]


def test_each_target_has_its_own_folders_headers_records_and_count(rig, other, settings):
    settings.API_HEADERS = {"Authorization": "Bearer first"}
    drop("a.json")
    drop("a.json", "b.json", content="{}", target="other")
    rig.work()
    assert (folder("processed"), folder("processed", "other")) == (["a.json"], ["a.json", "b.json"])
    assert [(r.headers["X-Key"], r.headers["Authorization"]) for r in other()] == [
        ("second-sesame", None)
    ] * 2
    assert (rig.status().sent, rig.status("other").sent) == (1, 2)
    assert [record.target for record in Delivery.objects.current(["a.json", "b.json"])] == ["default"]
    command("reset", "--forget", "--target", "other")
    assert (Delivery.objects.get().target, Day.objects.get().target) == ("default", "default")


def test_an_outage_or_a_pause_stops_only_its_own_target(rig, other):
    rig.answer(Reply(status=401))
    drop("a.json")
    drop("a.json", target="other")
    rig.work(seconds=5)
    assert (rig.status().blocked, rig.status("other").blocked, len(other())) == (True, False, 1)

    rig.answer(OK)
    command("pause", "--target", "other")
    drop("b.json", target="other")
    rig.work(minutes=1)
    assert (folder("processed"), folder("pending", "other")) == (["a.json"], ["b.json"])


def test_a_new_target_inherits_no_warm_up(warm):
    targets("add", "other", warm.api.url("/"))
    now = warm.status("other")
    assert (now.quota, now.in_window) == (None, True)


def test_a_pace_is_edited_while_files_wait(warm):
    drop(*numbered(4))
    warm.work(seconds=1)
    targets("edit", "default", "--warmup", "1,3", "--window", "9:00-10:00", "--jitter", "off")
    warm.work()
    assert (warm.arrivals[0].at, warm.per_day) == (START + timedelta(seconds=1), [1, 3])
    targets("edit", "default", "--warmup", "", "--window", "")
    assert warm.status().window == "10:00 until 12:00 (UTC)"


def test_a_window_holds_without_a_warm_up(rig):
    targets("edit", "default", "--window", "12-13", "--timezone", "Europe/Berlin")
    drop("a.json", "b.json")
    rig.work()
    assert (rig.arrivals[0].at, rig.gaps) == (START.replace(hour=11), [1])


def test_the_commands_take_a_target(rig, other, tmp_path):
    (outside := tmp_path / "a.json").write_text("{}")
    assert "is reachable" in command("check", "--target", "other")
    assert command("send", outside, "--target", "other") == "a.json: Delivered.\n"
    drop("b.json", target="other")
    assert "1 processed" in command("run", "--target", "other")
    assert json.loads(command("status", "--json", "--target", "other"))["deliveries"]["processed"] == 2
    with pytest.raises(CommandError, match=r"no target othr\. These exist: default, other"):
        command("status", "--target", "othr")


def test_no_secret_is_shown(rig, other):
    rig.api.serve("/other", Reply('{"message": "Neither open-sesame nor second-sesame will do"}', 401))
    drop("a.json", target="other")
    rig.work(seconds=1)
    shown = [targets("list"), targets("list", "--json"), targets("edit", "other", "--concurrency", "2")]
    shown += [command(name, "--target", "other") for name in ("status", "check", "waiting")]
    shown += map(str, Delivery.objects.values("error_message", "response_body", "history__response_body"))
    assert "Check the target's headers" in shown[0]
    assert "sesame" not in "".join(shown)


def test_only_the_settings_may_name_a_private_address(rig, other, settings):
    settings.JOBMILL_ALLOW_PRIVATE_FEEDS = False
    drop("a.json")
    drop("a.json", target="other")
    rig.work(seconds=10)
    now = rig.status("other")
    assert (folder("processed"), other(), now.sent, now.needs_person) == (["a.json"], [], 0, True)
    assert "private or loopback" in now.waiting
    assert "private or loopback" in client.connection_fault(Target.objects.named("other"))


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("add other http://127.0.0.1/", "exists already"),
        ("add default http://127.0.0.1/", "Choose another name"),
        ("add ../up http://127.0.0.1/", "small letters"),
        ("add new ftp://127.0.0.1/", "must start with http"),
        ("add new http://127.0.0.1/ --warmup 500,1,000", "Warm-up must be"),
        ("add new http://127.0.0.1/ --window 9:30-12", "Window must be"),
        ("add new http://127.0.0.1/ --timezone Europe", "Time zone must be"),
        ("add new http://127.0.0.1/ --jitter 60-30", "Jitter must be"),
        ("add new http://127.0.0.1/ --max-per-minute nan", "Most per minute must be"),
        ("add new http://127.0.0.1/ --header sesame", "Name: value"),
        ("add new http://127.0.0.1/ --from-now", "Only a push"),
        ("add new http://127.0.0.1/ --failed-dir {pending}", "The target default uses"),
        ("edit other --url http://localhost/", "not sent to another host"),
        ("edit other --push python", "either files or"),
        ("edit default --url http://127.0.0.1/", "Only the pace"),
        ("edit other", "what to change"),
        ("remove default", "cannot be removed"),
        ("remove other none", "no target none"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(other, settings, arguments, reason):
    before = list(Target.objects.values())
    with pytest.raises(CommandError, match=reason):
        targets(*arguments.format(pending=settings.PENDING_DIR).split())
    assert list(Target.objects.values()) == before


def test_a_removed_target_sends_no_more_and_keeps_its_files(rig, other):
    drop("a.json", "b.json", target="other")
    rig.work(seconds=0.05)
    assert targets("remove", "other") == "Removed other. 1 had not been sent.\n"
    rig.work()
    assert (len(other()), folder("pending", "other")) == (1, ["b.json"])
    assert (Delivery.objects.count(), Day.objects.count(), Gate.objects.get().pk) == (0, 0, "default")


def test_slow_targets_leave_threads_to_the_others(rig, other, monkeypatch):
    def post(*arguments):
        quick, slow = gate.peek(), Gate(is_slow=True)
        allowed.extend(threads.may_take_one(*case) for case in ((quick, 0), (quick, 1), (slow, 0)))
        return real(*arguments)

    allowed, real = [], client.post
    monkeypatch.setattr(client, "post", post)
    worker = Worker.objects.create(name="w", host="h", pid=1, threads=3, queues=["delivery"])
    drop("a.json", target="other")
    rig.work()
    Worker.objects.filter(pk=worker.pk).update(threads=8)
    drop("b.json", target="other")
    rig.work()
    assert allowed == [True, False, False, True, True, True]
