"""The two groups that every installation has."""

from typing import Any

from django.contrib.auth.models import Group, Permission
from django.db import connection

VIEWER = {
    "delivery.view_delivery",
    "delivery.view_target",
    "enrich.view_company",
    "enrich.view_rule",
    "feeds.view_feed",
    "feeds.view_importlog",
    "feeds.view_listing",
    "publish.view_channel",
    "scheduler.view_limit",
    "scheduler.view_pausedqueue",
    "scheduler.view_schedule",
    "scheduler.view_task",
    "scheduler.view_timingtotal",
    "scheduler.view_worker",
}
OPERATOR = VIEWER | {
    "admin.view_logentry",
    "delivery.add_delivery",
    "delivery.add_target",
    "delivery.change_delivery",
    "delivery.change_target",
    "delivery.delete_target",
    "enrich.add_rule",
    "enrich.change_company",
    "enrich.change_rule",
    "enrich.delete_rule",
    "feeds.add_feed",
    "feeds.change_feed",
    "feeds.change_listing",
    "feeds.delete_feed",
    "feeds.run_feed",
    "publish.add_channel",
    "publish.change_channel",
    "publish.delete_channel",
    "scheduler.add_limit",
    "scheduler.change_limit",
    "scheduler.change_pausedqueue",
    "scheduler.change_schedule",
    "scheduler.change_task",
    "scheduler.delete_limit",
    "scheduler.delete_task",
}
# The other permissions that have an effect. Only superusers have them, unless a role is given them.
FURTHER = {
    "api.add_token",
    "api.change_token",
    "api.view_token",
    "auth.add_group",
    "auth.add_user",
    "auth.change_group",
    "auth.change_user",
    "auth.delete_group",
    "auth.view_group",
    "auth.view_user",
    "axes.delete_accessattempt",
    "axes.view_accessattempt",
    "scheduler.delete_schedule",
}


def create_groups(**signal: Any) -> None:
    """Runs after each `migrate`. Permissions that someone has added to a group stay."""
    if Group._meta.db_table not in connection.introspection.table_names():
        return  # Only some other app was migrated.
    rows = Permission.objects.values_list("content_type__app_label", "codename", "pk")
    stored = {f"{app}.{codename}": pk for app, codename, pk in rows}
    for name, permissions in (("Viewer", VIEWER), ("Operator", OPERATOR)):
        group, _ = Group.objects.get_or_create(name=name)
        group.permissions.add(*(stored[permission] for permission in permissions & stored.keys()))
