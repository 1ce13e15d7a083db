"""Channels, targets and their deliveries."""

from django.utils import timezone

from importer.delivery import uploads
from importer.delivery.models import Delivery
from importer.delivery.targets import operations as targets
from importer.publish.channels import operations as channels
from tests.dashboard.admin.records.markup import MARKUP


def furnish(server, batch):
    failed_delivery(f"{batch}{MARKUP}.json", MARKUP)
    if (
        batch == "a"
    ):  # Each target and channel has figures of its own to read, so more of them cost more queries.
        targets.add("partner", url=server.url("/partner"), headers={"X-Key": "s3cret"})
        channels.add("open", public=True, title=MARKUP, page_template="https://board.example/jobs/{id}")
        channels.add("closed_26", where="NOT title:nothing", tracking={"utm_source": MARKUP})
    uploads.receive(f"waiting {batch}{MARKUP}.json", b"{}")


def pages():
    return ["/admin/publish/channel/preview/?where=title:nurse"]


def forms():
    return ["/admin/publish/channel/add/", "/admin/delivery/target/add/", "/admin/delivery/delivery/upload/"]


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
