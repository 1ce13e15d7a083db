"""Users and their roles. A role is what Django calls a group."""

from typing import Any, ClassVar

from django.contrib.admin import display
from django.contrib.admin.utils import unquote
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from dashboard.admin.sections.access.permissions import permissions_field
from dashboard.admin.sections.access.user_forms import NewUserForm, PasswordForm, UserForm
from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.editing import EditForm
from dashboard.admin.shared.pages import Page
from dashboard.admin.shared.reporting import Result, tally

_WORDING = {
    "username": {"help_text": "Letters, digits and @ . + - _"},
    "email": {"label": "E-mail"},
    "is_superuser": {"label": "Superuser", "help_text": "May do everything, and manage access."},
    "is_staff": {"label": "May use the dashboard", "help_text": ""},
    "is_active": {"help_text": "Turn this off when they leave. That ends their logins."},
}


class EditablePage(Page):
    """A list whose rows open as a form. Django's admin makes the form, and it is drawn like any other."""

    intro: ClassVar[str]
    form_template: ClassVar[str] = "dashboard/form.html"
    is_live = False
    has_add_permission = ModelAdmin.has_add_permission
    has_change_permission = ModelAdmin.has_change_permission

    def get_list_display_links(self, request: HttpRequest, list_display: Any) -> list[str]:
        return [self.list_display[0]]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(request, "add")
        self.require(request, "change")  # To add a user is to hand out roles.
        return self._form(request, None)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(request, "change")
        record = self.get_object(request, unquote(object_id))
        return self._form(request, record) if record else self.gone(request)

    @method_decorator([sensitive_post_parameters(), transaction.atomic])
    def _form(self, request: HttpRequest, record: Any) -> HttpResponse:
        title = str(record or self.add_label)
        form = self.get_form(request, record)(request.POST or None, instance=record)
        if not form.is_valid():
            context = {"form": form, "intro": self.intro, "submit": "Save", "back": self.url()}
            return self.render(request, self.form_template, title, **context)
        saved = form.save(commit=False)
        self.save_model(request, saved, form, change=bool(record))
        form.save_m2m()
        edited = ", ".join(str(form[name].label).lower() for name in form.changed_data)
        if record and not edited:
            self.message_user(request, "Nothing changed: no field was edited.", "warning")
        else:
            self.report(
                request, saved.pk, str(saved), f"Changed {saved}: {edited}." if record else f"Added {saved}."
            )
        return redirect(self.url())


class UserPage(EditablePage, UserAdmin):  # type: ignore[misc, type-arg]
    """A user is made inactive and never deleted, since deleting would also remove their rows of the log."""

    title, icon, add_label = "Users", "person", "Add a user"
    when_empty = ("No users", "Add one, and give it a role.")
    intro = "A user logs in to the dashboard. A program uses an API token instead."
    form_template = "dashboard/access/user.html"
    form, add_form = UserForm, NewUserForm
    change_password_form = PasswordForm
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", "groups")}),)
    fieldsets = (
        (None, {"fields": ("username", "email", "groups", "is_superuser", "is_staff", "is_active")}),
    )
    filter_horizontal = list_filter = ()
    list_display = ("username", "role", "e_mail", "last_seen")
    search_help_text = "Search by name or e-mail"

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.prefetch_related("groups")

    def role(self, user: User) -> str:
        if not (user.is_active and user.is_staff):
            return cells.badge("cannot log in")
        return "Superuser" if user.is_superuser else ", ".join(map(str, user.groups.all())) or cells.NOTHING

    @display(description="E-mail")
    def e_mail(self, user: User) -> str:
        return user.email

    @display(description="Last login")
    def last_seen(self, user: User) -> str:
        return cells.when(user.last_login)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            advice = "A Viewer sees everything and changes nothing. An Operator also acts."
            boxes = UnfoldAdminCheckboxSelectMultipleWidget
            return db_field.formfield(label="Roles", widget=boxes, help_text=advice)
        return super().formfield_for_dbfield(db_field, request, **kwargs | _WORDING.get(db_field.name, {}))

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_staff or not change  # The dashboard is all that a new user is for.
        super().save_model(request, obj, form, change)


@action(
    Group,
    "Remove",
    "delete",
    "auth.delete_group",
    question="Remove {}? Its users lose what it allowed them.",
    noun="role",
)
def remove_roles(roles: QuerySet[Group]) -> Result:
    removed = [role.delete() for role in roles]
    return tally("Removed", len(removed), "role", "That role has been removed.")


class GroupPage(EditablePage, GroupAdmin):  # type: ignore[misc]
    title, icon, add_label = "Roles", "group", "Add a role"
    when_empty = ("No roles", "“jobmill migrate” brings back Viewer and Operator.")
    intro = "A user may do whatever any of their roles allows."
    buttons = (remove_roles,)
    list_display = ("name", "members")
    form = EditForm
    filter_horizontal = search_fields = ()
    has_delete_permission = ModelAdmin.has_delete_permission

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        return Group.objects.annotate(members=Count("user"))

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "permissions":
            return permissions_field(self.admin_site._registry)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def members(self, group: Any) -> str:
        return cells.number(group.members)
