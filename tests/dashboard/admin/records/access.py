"""People and tokens."""

from django.contrib.auth.models import Group, User

from dashboard.api import tokens
from tests.dashboard.admin.records.markup import MARKUP

PASSWORD = "a long enough password"


def furnish(server, batch):
    tokens.create(f"{MARKUP} {batch}")


def pages():
    return []


def forms():
    return ["/admin/api/token/add/", "/admin/auth/user/add/"]


def user(role):
    """A member of the group, or a superuser."""
    made = User.objects.create_user(
        role.lower(), password=PASSWORD, is_staff=True, is_superuser=role == "Root"
    )
    made.groups.set(Group.objects.filter(name=role))
    return made
