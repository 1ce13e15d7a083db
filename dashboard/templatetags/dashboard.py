"""The dashboard's buttons and cells, for templates."""

import json
from typing import Any

import nh3
from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from dashboard.admin import cells
from dashboard.admin.actions import ACTIONS, Action

LONGEST_TEXT = 100_000

register = template.Library()
for name in ("arguments", "badge", "between", "counted", "exact", "number", "span", "tone", "when"):
    register.filter(name, getattr(cells, name))


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<span class="material-symbols-outlined" aria-hidden="true">{}</span>', name)


@register.simple_tag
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
    choice = ("every", 1) if every else ("chosen" if chosen else "", chosen)
    return format_html(
        '<button class="jm-button {}" form="{}" formaction="{}" name="{}" value="{}" title="{}" '
        'data-question="{}">{}<span class="jm-label">{}</span></button>',
        look and f"jm-{look}",
        form,
        reverse("admin:perform", args=[action.name]) + (every or query),
        *choice,
        label,
        action.question,
        icon(action.icon),
        label,
    )


@register.simple_tag(takes_context=True)
def button(context: template.Context, name: str, target: Any = "", look: str = "", **options: str) -> str:
    """The action's button, if the user may use it on the target: a record, a key, a name or nothing."""
    action, is_record = ACTIONS[name], hasattr(target, "pk")
    if not context["request"].user.has_perm(action.permission) or (
        is_record and not action.offered_for(target)
    ):
        return ""
    return action_button(action, target.pk if is_record else target, look, **options)


@register.filter
def pretty_json(value: object) -> str:
    # A lone surrogate is valid in JSON, and would fail the page's encoding.
    return json.dumps(value, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode()


@register.simple_tag
def filtered(records: Any, by: Any, value: str) -> str:
    """The list's query string, with another value for one filter."""
    return str(records.get_query_string({by.parameter_name: value or None}))


@register.filter
def terms(listing: Any) -> str:
    """The line under a listing's title."""
    amounts = dict.fromkeys(
        f"{n:,}".removesuffix(".00") for n in (listing.salary_min, listing.salary_max) if n
    )
    pay = (
        " – ".join(amounts),
        listing.salary_currency,
        listing.salary_period and f"per {listing.salary_period}",
    )
    facts = (
        *(listing.company, listing.location, listing.remote and "Remote", listing.job_type, listing.category),
        " ".join(filter(None, pay)) if amounts else listing.salary,
    )
    return " · ".join(dict.fromkeys(filter(None, facts)))


@register.filter
def description(html: str) -> str:
    """A listing's HTML, without the images that would tell their host who is reading."""
    return mark_safe(nh3.clean(html, tags=nh3.ALLOWED_TAGS - {"img"}, url_relative="deny"))


@register.filter
def start(text: str) -> str:
    """As much of a payload or an answer as a page can bear."""
    more = len(text) - LONGEST_TEXT
    return f"{text[:LONGEST_TEXT]}\n\n… and {more:,} more characters" if more > 0 else text
