from django.utils import timezone

from importer.delivery.models import Delivery
from importer.mirror.status import mirror_status
from importer.mirror.sync import sync
from importer.mirror.verify import differences


def copy():
    return sum(sync())


def assert_catches_up():
    copy()
    assert list(differences()) == []
    assert mirror_status().summary() == "up to date"


def mirrored_titles(mongo):
    return sorted(document["title"] for document in mongo.jobs.find())


def deliver(filename, status="processed", payload='{"a": 1}', **fields):
    fields = {"stored_as": filename, "started_at": timezone.now()} | fields
    return Delivery.objects.create(filename=filename, status=status, payload=payload, **fields)
