"""Connects the scheduler's signals."""

from django.apps import AppConfig


class SchedulerConfig(AppConfig):
    name = "scheduler"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from scheduler.periodic.schedules import plan_saved_schedule
        from scheduler.signals import schedule_saved

        schedule_saved.connect(plan_saved_schedule)
