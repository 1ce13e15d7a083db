import gzip
from datetime import timedelta
from email.utils import format_datetime
from itertools import chain, repeat
from uuid import UUID

import pytest

from importer.delivery.models import Delivery
from tests.feedserver import Raw, Reply
from tests.importer.delivery.rig import OK, PATH, START, command, drop, folder

REPEAT = "Profile with this website URL already exists"


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=204),
        Reply("<p>thanks</p>"),
        Reply("[false]"),
        Reply('{"message":"That profile already exists."}', 409),
        Reply('{"error":{"code":"ALREADY_EXISTS"},"sent":{"email":"a@example.com"}}', 409),
        Reply('{"errors":[{"code":"DuplicateEntry"}]}', 409),
        Reply("Already received", 409),
        Reply(f'{{"error":{{"code":"BAD_REQUEST","message":"{REPEAT}"}}}}', 400),
        Reply(f'{{"success":false,"message":"{REPEAT}"}}', 400),
        Reply(f'{{"success":false,"message":"{REPEAT}"}}', 200),
    ],
)
def test_answers_that_mean_delivered(rig, reply):
    rig.answer(reply)
    drop("a.json")
    rig.work()
    record = Delivery.objects.get()
    assert (record.status, record.attempts, record.response_status) == ("processed", 1, reply.status)
    assert folder("processed") == ["a.json"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply('{"success":false,"message":"No name"}'), '200 OK with "success": false: No name.'),
        (Reply('\ufeff{"success":false}'), '"success": false.'),
        (
            Reply(gzip.compress(b'{"success":false}'), headers={"Content-Encoding": "gzip"}),
            '"success": false.',
        ),
        (
            Reply('{"error":{"message":"Email already exists"}}', 400),
            "400 Bad Request: Email already exists.",
        ),
        (Reply('{"error":"a\\u0000\\ud800"}', 422), r"a\x00\ud800."),
        (Reply(b"\x00\xff", 413), "HTTP 413"),
    ],
)
def test_answers_that_fail_at_once(rig, reply, reason):
    rig.answer(reply)
    drop("a.json")
    rig.work()
    assert reason in Delivery.objects.get(status="failed", attempts=1).error_message
    assert folder("failed") == ["a.json"]


@pytest.mark.parametrize(
    "reply",
    [
        *(Reply(status=status) for status in (408, 409, 500)),
        Reply('{"title":"A request is outstanding for this Idempotency-Key"}', 409),
        Reply('{"message":"A job with this key already exists and is still processing"}', 409),
        Reply('{"message":"Email already exists"}', 409),
        Reply('{"message":"Version conflict","sent":{"text":"already exists"}}', 409),
        Raw(),
        Raw([b'HTTP/1.1 200 OK\r\nContent-Length: 17\r\n\r\n{"success":']),
    ],
)
def test_a_transient_error_gets_three_attempts_under_one_key(rig, reply):
    rig.answer(reply)
    drop("a.json")
    rig.work()
    assert rig.gaps == [300, 300]
    assert len({request.headers["Idempotency-Key"] for request in rig.api.requests}) == 1
    assert Delivery.objects.get(status="failed").error_message.endswith("Gave up after attempt 3.")
    assert (folder("failed"), rig.status().sent) == (["a.json"], 3)


@pytest.mark.parametrize(
    "reply", [Reply(delay=60), Raw(chain([b"HTTP/1.1 200 OK\r\nX: "], repeat(b"a", 6000)), pause=0.01)]
)
def test_a_silent_or_dripping_api_times_out(rig, settings, reply):
    settings.API_TIMEOUT_SECONDS = 0.2
    rig.answer(reply)
    drop("a.json")
    rig.work(seconds=1)
    assert "timed out after 0.2 s" in Delivery.objects.get(status="processing", attempts=1).error_message


@pytest.mark.parametrize("header", ["900", format_datetime(START + timedelta(seconds=900), usegmt=True)])
def test_retry_after_holds_every_file(rig, header):
    rig.answer(Reply(status=429, headers={"Retry-After": header}), OK)
    drop("a.json", "b.json")
    rig.work()
    assert rig.gaps == [900, 1]
    assert folder("processed") == ["a.json", "b.json"]


def test_retry_after_on_a_500_holds_only_its_file(rig):
    rig.answer(Reply(status=500, headers={"Retry-After": "900"}), OK)
    drop("a.json", "b.json")
    rig.work()
    assert (rig.names, rig.gaps) == (["a.json", "b.json", "a.json"], [1, 899])


def test_a_409_that_means_still_processing_is_retried_until_it_succeeds(rig):
    rig.answer(Reply(status=409, headers={"Retry-After": "5"}), OK)
    drop("a.json")
    rig.work()
    assert (rig.gaps, folder("processed")) == ([5], ["a.json"])


def test_a_setting_takes_every_409_as_delivered(rig, settings):
    settings.API_ANY_409_DELIVERED = True
    rig.answer(Reply(status=409))
    drop("a.json")
    rig.work()
    assert (len(rig.arrivals), folder("processed")) == (1, ["a.json"])


@pytest.mark.parametrize("is_key_stored", [True, False])
def test_quoting_the_key_leaves_that_of_a_file_under_way_alone(rig, settings, is_key_stored):
    rig.answer(Reply(status=500), OK)
    drop("a.json")
    rig.work(seconds=1)
    if not is_key_stored:
        Delivery.objects.update(key="")
    settings.API_QUOTE_IDEMPOTENCY_KEY = True
    drop("b.json")
    rig.work()
    first, new, again = (request.headers["Idempotency-Key"] for request in rig.api.requests)
    assert first == again == str(UUID(first))
    assert new == f'"{UUID(new[1:-1])}"'


def test_the_request_has_its_headers_and_a_key_for_each_file(rig, settings):
    settings.API_HEADERS = {"Authorization": "Bearer open-sesame-42"}
    rig.answer(Reply('{"message":"open-sesame-42 may not"}', 400), OK)
    drop("a.json", "b.json", content="{}")
    rig.work()
    assert "sesame" not in str(Delivery.objects.get(filename="a.json").as_json())
    command("retry", "a.json")
    rig.work()

    first, other, again = rig.api.requests
    assert (first.method, first.target, first.headers["Content-Type"]) == ("POST", PATH, "application/json")
    assert first.headers["Authorization"] == "Bearer open-sesame-42"
    assert (
        first.headers["Idempotency-Key"]
        == again.headers["Idempotency-Key"]
        != other.headers["Idempotency-Key"]
    )
