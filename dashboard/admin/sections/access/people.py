"""Users and groups, with Django's own forms."""

from typing import Any

from django.contrib.admin import display
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.models import Group, Permission, User
from django.contrib.contenttypes.models import ContentType
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from unfold import forms
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from dashboard.admin.sections.access.user_forms import PasswordForm, UserForm
from dashboard.admin.shared import cells
from dashboard.admin.shared.editing import EditForm
from dashboard.admin.shared.pages import Page


class EditablePage(Page):
    """The dashboard's list, with Django's own forms."""

    is_live = False
    change_view = ModelAdmin.change_view
    has_add_permission = ModelAdmin.has_add_permission
    has_change_permission = ModelAdmin.has_change_permission

    def get_list_display_links(self, request: HttpRequest, list_display: Any) -> list[str]:
        return [self.list_display[0]]


class UserPage(EditablePage, UserAdmin):  # type: ignore[misc, type-arg]
    """A user is made inactive and never deleted, since deleting would also remove their rows of the log."""

    title, icon, add_label = "Users", "person", "Add a user"
    when_empty = ("No users", "Add one, and give it a group.")
    form, add_form = UserForm, forms.UserCreationForm
    change_password_form = PasswordForm
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", "groups")}),)
    fieldsets = (
        (None, {"fields": ("username", "password", "email")}),
        ("Access", {"fields": ("groups", "is_superuser", "is_staff", "is_active")}),
    )
    filter_horizontal = list_filter = ()
    list_display = ("username", "role", "email", "last_seen")
    search_help_text = "Search by name or e-mail"

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.prefetch_related("groups")

    def role(self, user: User) -> str:
        if not (user.is_active and user.is_staff):
            return cells.badge("cannot log in")
        return "Superuser" if user.is_superuser else ", ".join(map(str, user.groups.all())) or cells.NOTHING

    @display(description="Last login")
    def last_seen(self, user: User) -> str:
        return cells.when(user.last_login)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            advice = "A Viewer sees everything and changes nothing. An Operator also acts."
            return db_field.formfield(widget=UnfoldAdminCheckboxSelectMultipleWidget, help_text=advice)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_staff or not change  # The dashboard is all that a new user is for.
        super().save_model(request, obj, form, change)


class GroupPage(EditablePage, GroupAdmin):  # type: ignore[misc]
    title, icon, add_label = "Groups", "group", "Add a group"
    when_empty = ("No groups", "“jobmill migrate” brings back Viewer and Operator.")
    list_display = ("name", "members")
    form = EditForm
    filter_horizontal = search_fields = ()
    has_delete_permission = ModelAdmin.has_delete_permission

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        return Group.objects.annotate(members=Count("user"))

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "permissions":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        # Django has permissions for every table, but only those of the dashboard's pages have any effect.
        # Any other that a group already holds is offered too, so that an edit does not drop it.
        kinds = ContentType.objects.get_for_models(*self.admin_site._registry).values()
        useful = Permission.objects.filter(Q(content_type__in=kinds) | Q(group__isnull=False)).distinct()
        field = db_field.formfield(queryset=useful, widget=UnfoldAdminCheckboxSelectMultipleWidget)
        field.label_from_instance = lambda permission: permission.name
        return field

    def members(self, group: Any) -> str:
        return cells.number(group.members)
