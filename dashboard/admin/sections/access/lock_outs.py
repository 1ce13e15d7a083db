"""Who is locked out after wrong passwords."""

from typing import Any

from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.pages import Page
from dashboard.admin.shared.reporting import Result, tally


@action(AccessAttempt, "Unlock", "lock_open", "axes.delete_accessattempt", noun="lock-out")
def unlock(attempts: QuerySet[AccessAttempt]) -> Result:
    chosen = list(attempts)
    for attempt in chosen:
        reset(ip=attempt.ip_address, username=attempt.username)
    return tally("Lifted", len(chosen), "lock-out", "That lock-out has ended.")


class LockOutPage(Page):
    title, icon = "Lock-outs", "lock"
    when_empty = ("Nobody is locked out", "Recent wrong passwords are listed here, by name and address.")
    buttons = (unlock,)
    list_display = ("username", "ip_address", "state", "last_try")
    ordering = ("-attempt_time",)

    def get_queryset(self, request: HttpRequest) -> Any:
        return AccessAttempt.objects.filter(attempt_time__gt=timezone.now() - settings.AXES_COOLOFF_TIME)

    def state(self, attempt: AccessAttempt) -> str:
        word = "locked out" if attempt.failures_since_start >= settings.AXES_FAILURE_LIMIT else "retrying"
        return cells.with_note(
            cells.badge(word), cells.counted(attempt.failures_since_start, "wrong password")
        )

    def last_try(self, attempt: AccessAttempt) -> str:
        return cells.when(attempt.attempt_time)
