import errno
import os
from pathlib import Path

import pytest
from django.db.models.functions import Now

from importer.delivery import actors
from importer.delivery.folder import filing, folders
from importer.delivery.models import Delivery
from importer.delivery.posting import client, scan
from scheduler.models import Task
from scheduler.worker.inline import run_here
from tests.importer.delivery.rig import drop, folder, numbered


@pytest.fixture(params=["one file system", "two file systems", "no hard links"])
def file_systems(request, monkeypatch):
    def refuse_across_folders(real):
        def call(one, other):
            if one.parent != other.parent:
                raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
            return real(one, other)

        return call

    def refuse(*arguments):
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))

    if request.param == "two file systems":
        for name in ("hardlink_to", "rename"):
            monkeypatch.setattr(Path, name, refuse_across_folders(getattr(Path, name)))
    elif request.param == "no hard links":
        monkeypatch.setattr(Path, "hardlink_to", refuse)


def test_no_move_overwrites_a_file(rig, settings, file_systems):
    (settings.PROCESSED_DIR / "a.json").write_text("precious")
    drop("a.json", content="{}")
    rig.work()
    assert {path.name: path.read_text() for path in settings.PROCESSED_DIR.iterdir()} == {
        "a.json": "precious",
        "a~2.json": "{}",
    }
    assert (folder("pending"), Delivery.objects.get().stored_as) == ([], "a~2.json")


@pytest.mark.parametrize(
    ("module", "step", "completes", "requests"),
    [
        (client, "post", False, 1),
        (client, "post", True, 2),
        (filing, "put_away", False, 1),
        (folders, "_link", True, 1),
        (folders, "move_aside", True, 1),
    ],
)
def test_a_crash_at_any_step_repeats_only_a_request_whose_answer_was_lost(
    rig, module, step, completes, requests
):
    real = getattr(module, step)

    def crash(*arguments):
        if completes:
            real(*arguments)
        raise RuntimeError("crash")

    drop("a.json")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, step, crash)
        assert "crash" in run_here(actors.send_next_file.message()).error
    rig.work()
    assert (len(rig.arrivals), folder("pending"), folder("processed")) == (requests, [], ["a.json"])
    assert Delivery.objects.values_list("status", "stored_as").get() == ("processed", "a.json")


def test_a_run_that_was_given_up_for_dead_records_nothing(rig, monkeypatch):
    def answer_too_late(*arguments):
        running = Task.objects.filter(state="PROCESSING")
        running.update(state="CANCELLED", token=None, lease_until=None, finished_at=Now())
        return real(*arguments)

    real = client.post
    monkeypatch.setattr(client, "post", answer_too_late)
    drop("a.json")
    run_here(actors.send_next_file.message())
    assert (len(rig.arrivals), Delivery.objects.get().status) == (1, "processing")


def test_a_folder_that_cannot_be_used_is_reported_and_repeats_no_request(rig, settings):
    settings.PROCESSED_DIR.rmdir()
    settings.PROCESSED_DIR.touch()
    names = drop("a.json", "b.json")
    rig.work()
    rig.work()
    assert rig.status().needs_person
    assert str(settings.PROCESSED_DIR) in rig.status().waiting

    settings.PROCESSED_DIR.unlink()
    rig.work()
    assert (rig.names, folder("processed"), rig.status().blocked) == (names, names, False)


def test_a_pending_folder_that_cannot_be_read_is_reported(rig, settings):
    settings.PENDING_DIR.rmdir()
    settings.PENDING_DIR.touch()
    rig.work()
    assert f"{settings.PENDING_DIR} cannot be read" in rig.status().waiting


def test_a_scan_reads_only_what_it_has_time_for_and_no_file_twice(
    warm, monkeypatch, django_assert_max_num_queries
):
    drop(*numbered(30))
    with monkeypatch.context() as patch, django_assert_max_num_queries(20):
        patch.setattr(scan, "SCAN_SECONDS", -1)
        scan.scan()
    scan.scan()
    with django_assert_max_num_queries(20):
        scan.scan()
    assert Task.objects.count() == 1
