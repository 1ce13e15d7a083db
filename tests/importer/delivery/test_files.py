import os

import pytest
from django.core.management import CommandError

from importer.delivery.folder import payloads
from importer.delivery.models import Delivery
from tests.feedserver import Reply
from tests.harness import ROOT
from tests.importer.delivery.rig import OK, command, drop, folder

TEXT = '{"z": "caf\u00e9 \U0001f950 \\u0000",\r\n  "a": 1.50}\r\n'


@pytest.mark.parametrize(
    "raw",
    [TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")]
    + [("\ufeff" + TEXT).encode("utf-16-be")],
    ids=range(5),
)
def test_the_body_is_the_text_of_the_file_in_plain_utf8(rig, raw, settings):
    drop("a.json", content=raw)
    rig.work()
    assert rig.api.requests[0].body == TEXT.encode()
    assert Delivery.objects.get().payload == TEXT
    assert (settings.PROCESSED_DIR / "a.json").read_bytes() == raw


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (b"", "The file is empty."),
        (b"\xef\xbb\xbf \r\n", "The file is empty."),
        (b'{\n  "a": 1,\n  b}', "Invalid JSON at line 3, column 3"),
        (b'{"NaN":\n NaN}', "line 2, column 2: NaN is not a JSON value"),
        (b'{}\n{"a": "\x00"}', "line 2, column 1"),
        (b'{\n"a": "caf\xe9"}', "Line 2 is not UTF-8 text."),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(b"[" + b" " * 100_000 + b"]", "over the limit of 100,000 bytes", id="large"),
    ],
)
def test_a_bad_file_fails_at_the_scan_with_its_reason_and_uses_no_quota(warm, settings, raw, reason):
    settings.DELIVERY_MAX_BYTES = 100_000
    drop("a.json")
    drop("bad.json", content=raw)
    warm.work(seconds=1)
    assert reason in Delivery.objects.get(status="failed", attempts=0).error_message
    assert (folder("failed"), warm.status().sent) == (["bad.json"], 0)


def test_json_and_txt_count_in_any_case_and_in_name_order(rig, settings):
    drop("c.Txt", "a.JSON", "b \u00e9%'.json", "notes.md", ".a.json", "d.json.part")
    drop(os.fsdecode(b"d\xff.json"), content="{}")
    (settings.PENDING_DIR / "folder.json").mkdir()
    rig.work()
    assert rig.names == ["a.JSON", "b \u00e9%'.json", "c.Txt", None]
    assert folder("processed")[-1] == "d_.json"
    assert folder("pending") == [".a.json", "d.json.part", "folder.json", "notes.md"]


def test_a_file_that_is_being_copied_is_left_for_later(rig, settings):
    settings.DELIVERY_SETTLE_SECONDS = 600
    drop("a.json", content='{"name": "a.js')
    drop("b.json")
    rig.work()
    assert (rig.names, folder("pending")) == (["b.json"], ["a.json"])
    assert "being copied" in rig.status().waiting
    drop("a.json")
    rig.work()
    assert rig.names == ["b.json", "a.json"]


def test_a_delivered_name_is_not_sent_again_and_its_new_content_needs_force(rig, settings):
    drop("a.json", content='{"a": 1, "b": 2}')
    rig.work()
    drop("a.json", content='{"b":2.0,"a":1}')
    rig.work()
    assert (len(rig.arrivals), folder("processed")) == (1, ["a.json", "a~2.json"])

    drop("a.json", content='{"a": 3}')
    rig.work()
    assert "different content" in Delivery.objects.get(status="failed").error_message
    assert Delivery.objects.current(["a.json"]).get().status == "processed"

    rig.answer(Reply(status=500), OK)
    with pytest.raises(CommandError, match="not delivered"):
        command("send", "a.json", "--force")
    rig.work()
    assert (len(rig.arrivals), folder("failed")) == (3, [])
    assert (settings.PROCESSED_DIR / "a~3.json").read_text() == '{"a": 3}'


def test_a_failed_file_that_is_mended_and_moved_back_keeps_its_record(rig, settings):
    drop("a.json", content="{")
    rig.work()
    failed = Delivery.objects.get()
    (settings.FAILED_DIR / "a.json").rename(settings.PENDING_DIR / "a.json").write_text("{}")
    rig.work()
    record = Delivery.objects.get().as_json()
    assert (record["_id"], record["status"], record["error_message"]) == (failed.pk, "processed", None)
    assert (record["file_data"], record["api_response"]) == ({}, {"success": True})


def test_a_file_that_is_replaced_during_its_request_is_not_taken_for_delivered(rig):
    drop("a.json")
    rig.answer(lambda name: drop(name, content="{}") and OK)
    rig.work()
    assert (folder("processed"), folder("failed")) == ([], ["a.json"])


@pytest.mark.parametrize(("content", "status"), [(None, "failed"), ("{}", "processed")])
def test_a_file_that_is_removed_or_replaced_between_attempts(rig, settings, content, status):
    drop("a.json")
    rig.answer(Reply(status=500), OK)
    rig.work(seconds=1)
    (settings.PENDING_DIR / "a.json").unlink()
    if content:
        drop("a.json", content=content)
    rig.work(seconds=300 if content else 1)
    assert (Delivery.objects.get().status, rig.names.count("a.json")) == (status, 1)


def test_the_example_file_is_valid():
    assert payloads.read(ROOT / "examples/website-profile.json").is_whole
