"""The section's pages, in the order of the sidebar."""

from axes.models import AccessAttempt
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, User

from dashboard.admin.sections.access import activity, lock_outs, people, tokens
from dashboard.admin.shared.pages import Menu
from dashboard.api.models import Token

PAGES: Menu = {
    Token: tokens.TokenPage,
    User: people.UserPage,
    Group: people.GroupPage,
    AccessAttempt: lock_outs.LockOutPage,
    LogEntry: activity.ActivityPage,
}
