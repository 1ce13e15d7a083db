"""The dashboard as a Django app."""

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class DashboardConfig(AppConfig):
    name = "dashboard"

    def ready(self) -> None:
        from dashboard.roles import create_groups

        # By the turn of auth, every app before it in INSTALLED_APPS has its permissions.
        post_migrate.connect(create_groups, sender=apps.get_app_config("auth"))
