"""What keeps files and listings from reaching other systems."""

from collections.abc import Iterator
from datetime import timedelta

from django.template.defaultfilters import pluralize

from dashboard.attention.concern import Concern, Kind
from importer.delivery.status import DeliveryStatus
from importer.mirror.status import MirrorStatus

LONGEST_MIRROR_LAG = timedelta(minutes=2)


def delivery_trouble(delivery: DeliveryStatus) -> Iterator[Concern]:
    if delivery.blocked and not delivery.paused:
        cause = delivery.waiting or ""
        yield Concern(Kind.DELIVERY, "The delivery is blocked", cause, "jobmill delivery check")


def mirror_trouble(mirror: MirrorStatus) -> Iterator[Concern]:
    if mirror.last_error or mirror.lag_seconds > LONGEST_MIRROR_LAG.total_seconds():
        yield Concern(Kind.MIRROR, "The MongoDB mirror is behind", mirror.summary(), "jobmill mirror sync")
    elif mirror.rejected:
        title = f"MongoDB rejected {mirror.rejected:,} document{pluralize(mirror.rejected)}"
        yield Concern(Kind.MIRROR, title, mirror.rejections[0].reason, "jobmill mirror verify")
