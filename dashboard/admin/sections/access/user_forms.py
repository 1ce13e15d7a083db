"""The forms for users. None of them lets the last superuser lock everyone out of managing access."""

from typing import Any

from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from unfold import forms
from unfold.widgets import UnfoldAdminPasswordWidget

from dashboard.admin.shared.editing import EditForm

MAKES_A_SUPERUSER = ("is_superuser", "is_staff", "is_active")


class NewUserForm(UserCreationForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("password1", "password2"):
            self.fields[name].widget = UnfoldAdminPasswordWidget({"autocomplete": "new-password"})


class UserForm(EditForm):
    class Meta:
        field_classes = {"username": UsernameField}

    def clean(self) -> dict[str, Any] | None:
        if not all(self.cleaned_data.get(name) for name in MAKES_A_SUPERUSER):
            _refuse_if_last_superuser(self.instance)
        return super().clean()


class PasswordForm(forms.AdminPasswordChangeForm):
    def clean_password1(self) -> str:
        """Unfold's page draws only the errors of the two password fields."""
        if self.data.get("usable_password") == "false":
            _refuse_if_last_superuser(self.user)
        return str(self.cleaned_data["password1"])


def _refuse_if_last_superuser(user: User) -> None:
    superusers = User.objects.filter(**dict.fromkeys(MAKES_A_SUPERUSER, True))
    able = superusers.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).order_by("pk")
    # The lock lasts until the view has saved, so two superusers cannot both step down at the same moment.
    with transaction.atomic():
        if list(able.select_for_update()) == [user]:
            raise ValidationError("This is the last superuser who can log in. Make someone else one first.")
