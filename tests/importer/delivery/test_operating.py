import json
import socket
from io import BytesIO

import pytest
from django.core.management import CommandError, call_command

from importer.delivery import actors, control
from importer.delivery.models import Delivery
from scheduler.worker.inline import run_here
from tests.feedserver import Reply
from tests.importer.delivery.rig import OK, command, drop, folder, numbered


def test_status_says_when_and_why(warm, settings):
    settings.JITTER_MIN_SECONDS = settings.JITTER_MAX_SECONDS = 30
    drop(*numbered(51))
    expected = {
        "day": 1,
        "quota": 50,
        "sent": 0,
        "pending": 51,
        "window": "10:00 until 12:00 (UTC)",
        "nextSend": "2041-03-04T10:00:30Z",
        "waiting": "The window is closed.",
        "finishesOn": "2041-03-05",
    }
    report = json.loads(command("status", "--json"))
    assert report.items() >= expected.items()
    assert run_here(actors.get_scheduler_status.message()).result == report
    assert "Next send        2041-03-04 10:00:30" in command("status")


def test_run_sends_what_falls_due_within_one_interval(rig, settings):
    settings.TASK_INTERVAL_SECONDS = 2.5
    drop(*numbered(4))
    drop("bad\x1b[2J.json", content="")
    assert command("run").splitlines() == [
        "bad [2J.json: The file is empty.",
        *(f"{name}: Delivered." for name in numbered(3)),
        "3 processed, 1 failed, 1 pending. Keeping to the pace. Next send: 2041-03-04 09:00:03.",
    ]


def test_run_keeps_to_the_window(warm):
    drop("a.json")
    assert "The window is closed." in command("run")
    assert not warm.arrivals


def test_run_stops_when_the_api_is_blocked(rig):
    drop(*numbered(3))
    rig.answer(Reply(status=401))
    assert "Check the key" in command("run")
    assert len(rig.arrivals) == 1


def test_send_ignores_the_window_and_keeps_to_the_quota_unless_forced(warm, settings, tmp_path):
    settings.WARMUP_SCHEDULE = (1,)
    drop("a.json")
    (outside := tmp_path / "b.json").write_text("{}")
    assert command("send", "a.json") == "a.json: Delivered.\n"
    with pytest.raises(CommandError, match="quota is used up"):
        command("send", outside)
    assert folder("pending") == []
    command("send", outside, "--force")
    assert (warm.gaps, warm.status().sent, outside.exists()) == ([1], 2, True)
    assert "not sent again" in command("send", outside, "--force")


@pytest.mark.parametrize(
    ("name", "reason"),
    [("none.json", "There is no file"), ("x" * 300 + ".json", "There is no file"), ("a.csv", "must end in")],
    ids=range(3),
)
def test_send_refuses_what_it_cannot_send(rig, name, reason):
    with pytest.raises(CommandError, match=reason):
        command("send", name)


def test_the_single_file_actor_waits_for_its_turn_without_a_thread(rig, settings):
    settings.DELIVERY_MAX_PER_MINUTE = 1
    drop("a.json", "b.json")
    assert run_here(actors.process_single_file.message("b.json")).result["status"] == "processed"
    assert run_here(actors.process_single_file.message("a.json")).state == "SCHEDULED"
    run_here(actors.reset_warmup_schedule.message(forget=True))
    assert (rig.names, Delivery.objects.count()) == (["b.json"], 0)


def test_check_finds_faults_and_sends_and_moves_nothing(rig, settings, capsys):
    drop("a.json")
    assert "is reachable" in command("check")
    drop("bad.json", content="[1,")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.API_BASE_URL = f"http://user:open-sesame@127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(CommandError, match="not reachable"):
            call_command("delivery", "check")
    printed = capsys.readouterr().out
    assert "bad.json: Invalid JSON at line 1, column 4" in printed
    assert "sesame" not in printed
    assert (rig.api.requests, folder("pending")) == ([], ["a.json", "bad.json"])


def test_retry_moves_one_or_all_back_and_overwrites_nothing(rig):
    rig.answer(Reply(status=422))
    drop("a.json", "b.json", "c.json")
    rig.work()
    rig.answer(OK)
    assert control.retry(Delivery.objects.filter(filename="a.json")).count == 1
    drop("b.json", content="{}")
    with pytest.raises(CommandError, match="Another file of that name is pending"):
        command("retry")
    with pytest.raises(CommandError, match="not in the failed folder"):
        command("retry", "none.json")
    rig.work()
    assert (folder("processed"), folder("failed")) == (["a.json", "b.json", "c.json"], ["b.json"])
    assert Delivery.objects.get(filename="a.json").attempts == 2


def test_an_upload_lands_in_the_pending_folder_under_its_bare_name(rig):
    assert control.upload("..\\../a.json", BytesIO(b"{}")) == "a.json"
    for name, content, reason in [
        ("a.json", b"[]", "Another"),
        ("b.json", b"{", "line 1"),
        ("b.exe", b"{}", "end in"),
    ]:
        with pytest.raises(control.Refused, match=reason):
            control.upload(name, content)
    assert folder("pending") == ["a.json"]
