"""Declares the buttons that change something. `performing` runs them all.

    @action(Feed, "Pause", "pause", "feeds.run_feed", applies_to=Q(paused=False))
    def pause_feeds(feeds: QuerySet[Feed]) -> Result:
        return tally("Paused", operations.pause(feeds), "feed", "They were paused already.")

A page lists its actions in `buttons`, and a template draws one with {% button "pause_feeds" feed %}.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from django.db.models import Model, Q
from django.urls import reverse
from django.utils.html import format_html

from dashboard.admin.shared import cells
from dashboard.admin.shared.reporting import Result


@dataclass(frozen=True)
class Action:
    # It takes the chosen records or, with `on_records` off, the name that its button carries.
    run: Callable[..., Result]
    model: type[Model]
    label: str
    icon: str  # The name of a Material Symbol.
    permission: str
    # Whether a record gets the button.
    offered_for: Callable[[Any], object] = lambda record: True
    # With a question, the user is asked even about one record. "{}" stands for "3 feeds", or for the name.
    question: str = ""
    on_records: bool = True
    # Which of the chosen records it can change, so that the question gives the true number.
    applies_to: Q = field(default_factory=Q)
    # Off for an action that only reads, such as an export. Nobody is asked to confirm that.
    changes: bool = True
    # Whether `run` takes the request as its second argument.
    needs_request: bool = False
    # What a question calls one of the records, if not by its model's name.
    noun: str = ""

    @property
    def name(self) -> str:
        return self.run.__name__

    def url(self, **filters: object) -> str:
        """Where its button posts. The filters are those of the model's list."""
        return reverse("admin:perform", args=[self.name]) + (f"?{urlencode(filters)}" if filters else "")


ACTIONS: dict[str, Action] = {}


def action(*details: Any, **options: Any) -> Callable[[Callable[..., Result]], Action]:
    """Register a function as an Action, under its own name. The arguments are Action's other fields."""

    def register(run: Callable[..., Result]) -> Action:
        return ACTIONS.setdefault(run.__name__, Action(run, *details, **options))

    return register


def action_button(
    action: Action,
    chosen: object = "",
    look: str = "",
    *,
    label: str = "",
    every: str = "",
    query: str = "",
    form: str = "act",
) -> str:
    """A button that posts `chosen`, or asks for every record that matches the query string `every`."""
    label = label or action.label
    look = look or ("danger" if action.icon == "delete" else "")
    choice = ("every", 1) if every else ("chosen" if chosen else "", chosen)
    return format_html(
        '<button class="jm-button {}" form="{}" formaction="{}" name="{}" value="{}" title="{}">'
        '{}<span class="jm-label">{}</span></button>',
        look and f"jm-{look}",
        form,
        action.url() + (every or query),
        *choice,
        label,
        cells.icon(action.icon),
        label,
    )
