from datetime import timedelta

import pytest
from django.utils import timezone

from importer.listings.models import Tombstone
from importer.mirror.models import Collection, Mark, Progress, Rejection
from importer.mirror.status import mirror_status

pytestmark = pytest.mark.django_db


def test_a_mirror_that_is_off_has_nothing_due(settings):
    settings.MONGODB_URI = ""
    Tombstone.objects.create(source="a")
    assert (mirror_status().summary(), mirror_status().due) == ("off", 0)


def test_the_lag_is_the_wait_of_the_oldest_due_document():
    now = timezone.now()
    copied = Tombstone.objects.create(source="a", removed_at=now - timedelta(days=1))
    Progress.objects.create(collection=Collection.LISTINGS, cursor=copied.sequence)
    assert mirror_status().summary() == "up to date"

    Tombstone.objects.create(source="a", removed_at=now - timedelta(hours=1))
    Mark.objects.bulk_create(Mark(collection=Collection.DELIVERIES, key="a.json") for _ in range(3))
    assert mirror_status().due == 2
    assert 3600 <= mirror_status().lag_seconds < 7200

    Progress.objects.update(cursor=0, started_at=now)
    assert mirror_status().due == 3
    assert mirror_status().lag_seconds < 3600


def test_errors_and_rejections_are_shown():
    Progress.objects.create(collection=Collection.LISTINGS, error="MongoDB is away.")
    Rejection.objects.create(collection=Collection.DELIVERIES, key="a.json", reason="Too large.")
    assert mirror_status().summary() == "up to date; 1 rejected; MongoDB is away."
    assert mirror_status().as_json()["rejections"] == [
        {"collection": "crawler_scheduler_tracking", "key": "a.json", "reason": "Too large."}
    ]
