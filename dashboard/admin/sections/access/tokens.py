"""API tokens. A secret is shown once, in the answer to the request that made it."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from unfold.widgets import UnfoldBooleanWidget

from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.forms import line
from dashboard.admin.shared.pages import Page
from dashboard.admin.shared.reporting import Result, log, tally
from dashboard.api import tokens
from dashboard.api.models import Token


@action(
    Token,
    "Revoke",
    "key_off",
    "api.change_token",
    offered_for=lambda token: not token.revoked_at,
    question="Revoke {}? Whatever uses a revoked token is refused from now on.",
    applies_to=Q(revoked_at=None),
)
def revoke_tokens(chosen: QuerySet[Token]) -> Result:
    return tally("Revoked", tokens.revoke(chosen), "token", "Nothing changed: they were revoked already.")


class TokenForm(forms.Form):
    name = forms.CharField(widget=line("website"), help_text="Who or what will use it.")
    can_write = forms.BooleanField(
        label="It may also start imports", required=False, widget=UnfoldBooleanWidget
    )


class TokenPage(Page):
    title, icon, add_label = "API tokens", "key", "Create a token"
    when_empty = ("No tokens yet", "A program needs one to call the API.")
    is_live = False
    change_list_template = "dashboard/access/tokens.html"
    buttons = (revoke_tokens,)
    list_display = ("name", "state", "access", "created", "last_used")
    ordering = ("-revoked_at", "name")

    def state(self, token: Token) -> str:
        return cells.badge("revoked" if token.revoked_at else "active")

    def access(self, token: Token) -> str:
        return "Read and write" if token.can_write else "Read only"

    def created(self, token: Token) -> str:
        return cells.when(token.created_at)

    def last_used(self, token: Token) -> str:
        return cells.when(token.last_used_at)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("api.add_token")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(request, "add")
        if (form := TokenForm(request.POST or None)).is_valid():
            try:
                token, secret = tokens.create(**form.cleaned_data)
            except forms.ValidationError as error:
                form.add_error(None, error)
            else:
                log(request, Token, token.pk, token.name, f"Created the token: {self.access(token).lower()}.")
                return self.render(request, "dashboard/access/token.html", token.name, secret=secret)
        return self.render_form(request, self.add_label, form, "You will see its secret once.", "Create")
