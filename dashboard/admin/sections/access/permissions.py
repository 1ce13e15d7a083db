"""The tick boxes of a role, named after the dashboard's pages rather than after their tables."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.models import Permission
from django.db.models import Case, Model, When
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from dashboard import roles

_VERBS = {"view": "see", "add": "add", "change": "change", "delete": "remove"}


def permissions_field(pages: Mapping[type[Model], Any]) -> "forms.ModelMultipleChoiceField[Permission]":
    """Django has four permissions for every table, and most of them have no effect here.

    Any that a role already holds is offered too, so that an edit does not drop it.
    """
    titles = {model._meta.label_lower: page.title for model, page in pages.items()}
    effective = roles.OPERATOR | roles.FURTHER
    held = set(Permission.objects.filter(group__isnull=False).values_list("pk", flat=True))
    labels = {
        permission.pk: _label(permission, titles)
        for permission in Permission.objects.select_related("content_type")
        if permission.pk in held or f"{permission.content_type.app_label}.{permission.codename}" in effective
    }
    # In the order of the sidebar, with seeing a page before doing anything on it.
    places = {title: place for place, title in enumerate(titles.values())}
    ordered = sorted(
        labels,
        key=lambda pk: (places.get(labels[pk].partition(":")[0], len(places)), ": see" not in labels[pk]),
    )
    order = Case(*(When(pk=pk, then=place) for place, pk in enumerate(ordered)), default=0)
    field = forms.ModelMultipleChoiceField(
        Permission.objects.filter(pk__in=labels).order_by(order),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    field.label_from_instance = lambda permission: labels[permission.pk]  # type: ignore[assignment, method-assign]
    return field


def _label(permission: Permission, titles: Mapping[str, str]) -> str:
    if not (title := titles.get(".".join(permission.content_type.natural_key()))):
        return permission.name
    verb = _VERBS.get(permission.codename.partition("_")[0], permission.name.removeprefix("Can "))
    return f"{title}: {verb}"
