import socket
import ssl
from collections import Counter

import pytest

from importer.delivery import control
from importer.delivery.models import Delivery
from tests.feedserver import Raw, Reply
from tests.importer.delivery.rig import OK, drop, folder, numbered


@pytest.mark.parametrize("status", [302, 307, 401, 403, 404, 405, 410])
def test_a_wrong_key_or_path_fails_no_file(rig, status):
    names = drop(*numbered(2))
    rig.answer(Reply(status=status, headers={"Location": rig.api.url("/moved")}))
    rig.work(seconds=30)
    now = rig.status()
    assert (folder("pending"), now.blocked, now.needs_person, now.sent) == (names, True, True, 6)
    assert f"HTTP {status}" in now.waiting
    assert len(rig.api.requests) == len(rig.arrivals)

    rig.answer(OK)
    rig.work(seconds=30)
    assert (folder("processed"), rig.status().blocked) == (names, False)


def test_probes_back_off_from_seconds_to_minutes_and_can_be_hurried(rig):
    drop("a.json")
    rig.answer(Reply(status=401))
    rig.work(minutes=15)
    assert rig.gaps == [2, 3, 5, 8, 12, 20, 30, 60, 120, 300, 300]
    rig.answer(OK)
    control.probe_now()
    rig.work(seconds=1)
    assert folder("processed") == ["a.json"]


def test_refused_connections_use_no_quota_and_keep_the_order(warm, settings):
    settings.WARMUP_SCHEDULE = (3,)
    names = drop(*numbered(3))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.API_BASE_URL = f"http://user:open-sesame@127.0.0.1:{deaf.getsockname()[1]}"
        warm.work(minutes=80)
    now = warm.status()
    assert (folder("pending"), now.sent, now.blocked, now.needs_person) == (names, 0, True, False)
    assert now.waiting.startswith("The API cannot be reached. The server refused the connection.")

    settings.API_BASE_URL = warm.api.url("")
    warm.work()
    assert (warm.names, warm.per_day) == (names, [3])
    assert {record.attempts for record in Delivery.objects.all()} == {1}


def test_https_to_a_plain_port_fails_no_file(rig, settings):
    def plain_answer(sock, *arguments, **options):
        with listener.accept()[0] as peer:
            peer.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            return wrap(sock, *arguments, **options)

    wrap = ssl.SSLContext.wrap_socket
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.MonkeyPatch.context() as patch:
        patch.setattr(ssl.SSLContext, "wrap_socket", plain_answer)
        settings.API_BASE_URL = f"https://127.0.0.1:{listener.getsockname()[1]}"
        drop("a.json")
        rig.work(seconds=1)
    assert rig.status().needs_person
    assert "TLS" in rig.status().waiting


@pytest.mark.parametrize(("status", "retry_delay"), [(503, 300), (429, 0)])
def test_five_files_in_a_row_make_an_outage(rig, settings, status, retry_delay):
    settings.RETRY_DELAY_SECONDS = retry_delay
    names = drop(*numbered(6))
    rig.answer(Reply(status=status))
    rig.work(minutes=11)
    assert folder("pending") == names
    assert rig.gaps[:6] == [1, 1, 1, 1, 2, 3]
    assert rig.status().waiting.startswith("Five files in a row")

    rig.answer(OK)
    rig.work()
    assert folder("processed") == names


@pytest.mark.parametrize(
    ("count", "reply"),
    [
        *((1, Reply(status=status)) for status in (429, 502, 503, 504)),
        (4, Reply(status=503)),
        (2, Reply(status=500)),
        (3, Raw()),
    ],
)
def test_an_outage_fails_none_of_a_few_files(rig, count, reply):
    names = drop(*numbered(count))
    rig.answer(reply)
    rig.work(minutes=25)
    assert (folder("pending"), rig.status().blocked) == (names, True)
    rig.answer(OK)
    rig.work()
    assert (folder("processed"), rig.status().blocked) == (names, False)


def test_an_earlier_success_does_not_make_an_outage_the_last_files_fault(rig):
    drop("a.json", "b.json")
    rig.answer(Reply(status=503), OK, Reply(status=503))
    rig.work(minutes=25)
    assert (folder("pending"), rig.status().blocked) == (["a.json"], True)


def test_a_file_that_alone_gets_a_502_fails_while_others_get_through(rig, settings):
    settings.RETRY_DELAY_SECONDS = 2
    bad, *good = drop(*numbered(12))
    rig.answer(lambda name: Reply(status=502) if name == bad else OK)
    rig.work(minutes=5)
    assert (folder("failed"), folder("processed")) == ([bad], good)


@pytest.mark.parametrize("count", [1, 5, 7])
def test_files_that_always_get_a_500_fail_and_block_no_other(rig, count):
    bad, good = drop(*numbered(count)), drop("x.json", "y.json")
    rig.answer(lambda name: OK if name in good else Reply(status=500))
    rig.work(seconds=20)
    assert folder("processed") == good
    rig.work(hours=1)
    assert (folder("failed"), rig.status().blocked) == (bad, False)
    assert Counter(rig.names)[bad[0]] == 3


def test_a_file_that_a_firewall_forbids_does_not_eat_the_quota(rig):
    forbidden, *others = drop(*numbered(8))
    rig.answer(lambda name: Reply(status=403) if name == forbidden else OK)
    rig.work(seconds=20)
    assert (folder("processed"), Counter(rig.names)[forbidden]) == (others, 2)
