"""What keeps files and listings from reaching other systems."""

from collections.abc import Iterator
from datetime import timedelta

from django.template.defaultfilters import pluralize

from dashboard.attention.concern import Concern, Kind
from importer.delivery.models import DEFAULT
from importer.delivery.status import DeliveryStatus
from importer.mirror.status import MirrorStatus

LONGEST_MIRROR_LAG = timedelta(minutes=2)


def delivery_trouble(delivery: DeliveryStatus) -> Iterator[Concern]:
    name, is_default = delivery.target, delivery.target == DEFAULT
    to_whom, option = ("", "") if is_default else (f" to {name}", f" --target {name}")
    if delivery.blocked and not delivery.paused:
        title, cause = f"The delivery{to_whom} is blocked", delivery.waiting or ""
        yield Concern(Kind.DELIVERY, title, cause, f"jobmill delivery check{option}", name)
    if failed := delivery.failed:
        title = f"{failed:,} {delivery.unit}{pluralize(failed)} could not be delivered{to_whom}"
        cause = "Each record has the answer that it got. Nothing is sent again until you retry it."
        yield Concern(Kind.FAILED_DELIVERIES, title, cause, f"jobmill delivery status{option}", name)


def mirror_trouble(mirror: MirrorStatus) -> Iterator[Concern]:
    if mirror.last_error or mirror.lag_seconds > LONGEST_MIRROR_LAG.total_seconds():
        yield Concern(Kind.MIRROR, "The MongoDB mirror is behind", mirror.summary(), "jobmill mirror sync")
    elif mirror.rejected:
        title = f"MongoDB rejected {mirror.rejected:,} document{pluralize(mirror.rejected)}"
        yield Concern(Kind.MIRROR, title, mirror.rejections[0].reason, "jobmill mirror verify")
