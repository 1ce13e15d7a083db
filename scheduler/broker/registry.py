"""The registry is in `scheduler.process.registry`. This module goes once nothing imports it."""

from scheduler.process.registry import URGENT_QUEUES, actors, declared_queues

__all__ = ["URGENT_QUEUES", "actors", "declared_queues"]
