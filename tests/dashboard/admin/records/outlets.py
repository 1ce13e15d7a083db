"""Targets and their deliveries."""

from django.utils import timezone

from importer.delivery import uploads
from importer.delivery.models import Delivery
from importer.delivery.targets import operations as targets
from tests.dashboard.admin.records.markup import MARKUP


def furnish(server, batch):
    failed_delivery(f"{batch}{MARKUP}.json", MARKUP)
    if batch == "a":  # Each target has a status of its own to read, so more of them cost more queries.
        targets.add("partner", url=server.url("/partner"), headers={"X-Key": "s3cret"})
    uploads.receive(f"waiting {batch}{MARKUP}.json", b"{}")


def pages():
    return []


def forms():
    return ["/admin/delivery/target/add/", "/admin/delivery/delivery/upload/"]


def failed_delivery(name, text):
    return Delivery.objects.create(
        filename=name,
        stored_as=name,
        status="failed",
        started_at=timezone.now(),
        payload=f'"{text}"',
        response_status=400,
        response_body=text,
        error_message=text,
    )
