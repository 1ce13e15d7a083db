"""Ends a person's logins when they lose access, so that giving it back does not revive those."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone


def end_logins_if_access_changes(instance: User, raw: bool = False, **signal: Any) -> None:
    """Runs before a user is saved. It acts on regained access too, in case it was taken away without a save."""
    unchanged = {"is_active": instance.is_active, "is_staff": instance.is_staff}
    if raw or not User.objects.filter(pk=instance.pk).exclude(**unchanged).exists():
        return
    # Django keeps a session's user only inside its encoded data.
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(instance.pk):
            session.delete()
