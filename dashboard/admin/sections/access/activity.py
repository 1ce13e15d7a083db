"""The log of what everyone has done in the dashboard."""

from django.contrib.admin.models import LogEntry
from django.utils.text import Truncator

from dashboard.admin.shared import cells
from dashboard.admin.shared.filters import day_range
from dashboard.admin.shared.pages import Page


class ActivityPage(Page):
    title, icon = "Activity", "receipt_long"
    when_empty = ("Nothing has been done yet", "Every action taken in the dashboard is recorded here.")
    list_display = ("time", "user", "subject", "action")
    list_select_related = ("user",)
    ordering = ("-id",)
    list_filter = day_range("action_time")
    search_fields = ("user__username", "object_repr", "change_message")
    search_help_text = "Search by user, subject or action"

    def time(self, entry: LogEntry) -> str:
        return cells.when_exactly(entry.action_time)

    def subject(self, entry: LogEntry) -> str:
        return Truncator(entry.object_repr).chars(120)

    def action(self, entry: LogEntry) -> str:
        return entry.get_change_message() if entry.change_message else entry.get_action_flag_display()
