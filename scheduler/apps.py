"""Connects the scheduler's signals."""

from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from scheduler.broker import address, waking


class SchedulerConfig(AppConfig):
    name = "scheduler"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from scheduler.periodic.schedules import plan_saved_schedule
        from scheduler.signals import schedule_saved

        schedule_saved.connect(plan_saved_schedule)
        post_migrate.connect(_let_go_of_the_database, sender=self)


def _let_go_of_the_database(**signal: Any) -> None:
    """Django sends this after each test that commits. It cannot drop a test database that a waker is using."""
    if waking.chosen().kind is address.POSTGRES:
        waking.close()
