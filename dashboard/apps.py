"""The dashboard as a Django app."""

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate, pre_save


class DashboardConfig(AppConfig):
    name = "dashboard"

    def ready(self) -> None:
        from dashboard.accounts import end_logins_if_access_changes
        from dashboard.roles import create_groups

        pre_save.connect(end_logins_if_access_changes, sender="auth.User")
        # The signal is sent app by app. When it comes for auth, the apps before it have their permissions.
        post_migrate.connect(create_groups, sender=apps.get_app_config("auth"))
