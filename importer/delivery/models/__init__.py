"""The targets, the records of what was sent to them, and the state of each one's gate."""

from importer.delivery.models.gates import Day, Gate, WorkerSettings
from importer.delivery.models.records import Attempt, Delivery, DeliveryQuerySet, Status
from importer.delivery.models.targets import DEFAULT, DEFAULT_TARGET, Folders, Target

__all__ = [
    "DEFAULT",
    "DEFAULT_TARGET",
    "Attempt",
    "Day",
    "Delivery",
    "DeliveryQuerySet",
    "Folders",
    "Gate",
    "Status",
    "Target",
    "WorkerSettings",
]
