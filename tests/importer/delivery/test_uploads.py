import json
from datetime import timedelta

import pytest
from django.core.management import CommandError

from importer.delivery import control, status, uploads
from importer.delivery.errors import Refused
from importer.delivery.models import Delivery, records
from importer.delivery.posting import client
from importer.delivery.uploads import Uploaded
from tests.feedserver import Reply
from tests.importer.delivery.rig import OK, START, command, drop, folder, numbered


def history(record):
    return [(attempt.response_status, attempt.response_body) for attempt in record.history.all()]


def test_waiting_files_say_why_and_until_when(warm, settings):
    settings.WARMUP_SCHEDULE, settings.JITTER_MIN_SECONDS, settings.JITTER_MAX_SECONDS = (2, 3), 0, 0
    names = drop(*numbered(6))
    rows = status.waiting(START)
    assert [row.name for row in rows] == names
    assert (rows[0].reason, rows[2].reason) == (
        "The window is closed.",
        "Those ahead of it fill an earlier day.",
    )
    assert json.loads(command("waiting", "--json", "--limit", "1"))["until"] == "2041-03-04T10:00:00Z"
    warm.work()
    assert all(
        abs(row.until - sent.at) < timedelta(seconds=1) for row, sent in zip(rows, warm.arrivals, strict=True)
    )
    assert command("waiting") == "Nothing is waiting.\n"


def test_a_retry_and_a_pause_are_given_as_reasons(rig):
    drop("a.json")
    rig.answer(Reply(status=500))
    rig.work(seconds=1)
    [row] = status.waiting(rig.now)
    assert ("HTTP 500" in row.reason, row.until) == (True, START + timedelta(seconds=300))
    control.pause()
    assert [(row.reason, row.until) for row in status.waiting(rig.now)] == [("Delivery is paused.", None)]


def test_a_withdrawn_file_is_kept_and_never_sent(rig, settings):
    drop("a.json")
    rig.answer(Reply(status=500), OK)
    rig.work(seconds=1)
    drop("b.json", "c.json")
    with pytest.raises(CommandError, match=r"none\.json: It is not in the pending folder"):
        command("withdraw", "a.json", "b.json", "none.json")
    command("retry")
    rig.work()
    assert (rig.names, rig.status().failed) == (["a.json", "c.json"], 0)
    assert sorted(path.name for path in (settings.FAILED_DIR / "withdrawn").iterdir()) == ["a.json", "b.json"]
    assert "withdrawn. An earlier attempt may" in Delivery.objects.get(filename="a.json").error_message


def test_a_file_in_flight_or_outside_the_folder_cannot_be_withdrawn(rig, monkeypatch):
    def post(*arguments):
        results.append(uploads.withdraw(["a.json", "../pending/a.json"]))
        return real(*arguments)

    results, real = [], client.post
    monkeypatch.setattr(client, "post", post)
    drop("a.json")
    rig.work()
    assert (results[0].count, results[0].problems[0]) == (0, "a.json: Its request has already left.")
    assert folder("processed") == ["a.json"]


def test_a_mended_upload_turns_its_failed_record_into_a_success(rig):
    rig.answer(Reply("no name", 422), OK)
    uploads.receive("a.json", b"{}")
    rig.work()
    failed = Delivery.objects.get()
    assert rig.status().failed == 1
    uploads.receive("a.json", b'{"name": "a"}')
    assert Delivery.objects.get().status == "processing"
    rig.work()
    record = Delivery.objects.get()
    assert (record.pk, record.status, rig.status().failed) == (failed.pk, "processed", 0)
    assert history(record) == [(422, "no name"), (201, OK.body)]
    assert command("retry") == "Moved 0 back to the pending folder.\n"


def test_a_retry_shows_at_once_and_keeps_the_answer(rig):
    rig.answer(Reply("no", 422), OK)
    drop("a.json")
    drop("bad.json", content="{")
    rig.work()
    assert control.retry(Delivery.objects.all()).count == 2
    assert Delivery.objects.values_list("status", "response_body").get(filename="a.json") == (
        "processing",
        "no",
    )
    rig.work()
    assert (rig.names, folder("failed")) == (["a.json", "a.json"], ["bad.json"])
    assert history(Delivery.objects.get(filename="a.json")) == [(422, "no"), (201, OK.body)]


def test_the_history_of_a_long_outage_is_bounded(rig, monkeypatch):
    monkeypatch.setattr(records, "MOST_ATTEMPTS_KEPT", 3)
    rig.answer(*(Reply(str(number), 401) for number in range(5)), OK)
    drop("a.json")
    rig.work()
    assert history(Delivery.objects.get()) == [(401, "3"), (401, "4"), (201, OK.body)]


def test_an_upload_says_what_became_of_it(rig):
    assert uploads.receive("a.json", b'{"a": 1}') == ("a.json", Uploaded.ADDED)
    assert uploads.receive("a.json", b'{"a": 1}')[1] == Uploaded.ALREADY_PENDING
    rig.work()
    assert uploads.receive("a.json", b'{ "a": 1.0 }')[1] == Uploaded.ALREADY_DELIVERED
    with pytest.raises(Refused, match="delivered on 2041-03-04, with other content"):
        uploads.receive("a.json", b"{}")
    assert folder("pending") == []
