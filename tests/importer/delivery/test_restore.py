"""A restored backup is older than the folders, which the restore leaves as they are."""

from contextlib import contextmanager

from django.db import transaction

from importer.delivery.models import Delivery
from tests.feedserver import Reply
from tests.importer.delivery.rig import OK, command, drop, folder


@contextmanager
def lost_to_a_restore():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def test_a_file_that_was_delivered_after_the_backup_is_not_called_failed(rig):
    drop("a.json")
    rig.answer(Reply(status=500), OK)
    rig.work(seconds=1)
    with lost_to_a_restore():
        rig.work()
    rig.work()
    record = Delivery.objects.get()
    assert (record.status, record.stored_as, record.response_status) == ("processed", "a.json", None)
    assert len(rig.arrivals) == 2


def test_a_file_that_failed_after_the_backup_can_be_retried(rig):
    drop("a.json")
    rig.answer(Reply(status=500), Reply(status=422), OK)
    rig.work(seconds=1)
    with lost_to_a_restore():
        rig.work()
    rig.work()
    assert Delivery.objects.values_list("status", "stored_as").get() == ("failed", "a.json")
    command("retry")
    rig.work()
    assert folder("processed") == ["a.json"]


def test_a_failure_that_was_retried_after_the_backup_is_corrected(rig):
    drop("a.json")
    rig.answer(Reply(status=422), OK)
    rig.work()
    with lost_to_a_restore():
        command("retry")
        rig.work()
    rig.work()
    assert (Delivery.objects.get().status, len(rig.arrivals)) == ("processed", 2)
