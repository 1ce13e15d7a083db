"""Where each target stands, for the commands, the API and the dashboard. Nothing here locks a gate."""

from importer.delivery.status.queue import Waiting, waiting
from importer.delivery.status.report import (
    FURTHEST_PROJECTION_DAYS,
    DeliveryStatus,
    counts,
    delivery_status,
    describe_window,
    every_status,
    folder_paths,
    outlook,
    ramp,
)

__all__ = [
    "FURTHEST_PROJECTION_DAYS",
    "DeliveryStatus",
    "Waiting",
    "counts",
    "delivery_status",
    "describe_window",
    "every_status",
    "folder_paths",
    "outlook",
    "ramp",
    "waiting",
]
