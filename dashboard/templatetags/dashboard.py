"""The dashboard's buttons and cells, for templates."""

from typing import Any

import nh3
from django import template
from django.utils.safestring import mark_safe

from dashboard.admin.sections.listings.wording import known_fields, terms
from dashboard.admin.sections.sources.outcomes import outcomes
from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import ACTIONS, action_button
from dashboard.admin.shared.cells import icon, pretty_json

LONGEST_TEXT = 100_000

register = template.Library()
for name in (
    "arguments",
    "badge",
    "between",
    "counted",
    "country_name",
    "exact",
    "number",
    "percentage",
    "span",
    "tone",
    "when",
):
    register.filter(name, getattr(cells, name))
for function in (known_fields, outcomes, pretty_json, terms):
    register.filter(function.__name__, function)
register.simple_tag(icon)
register.simple_tag(action_button)


@register.simple_tag(takes_context=True)
def button(context: template.Context, name: str, target: Any = "", look: str = "", **options: str) -> str:
    """The action's button, if the user may use it on the target: a record, a key, a name or nothing."""
    action, is_record = ACTIONS[name], hasattr(target, "pk")
    if not context["request"].user.has_perm(action.permission) or (
        is_record and not action.offered_for(target)
    ):
        return ""
    return action_button(action, target.pk if is_record else target, look, **options)


@register.simple_tag
def filtered(records: Any, by: Any, value: str) -> str:
    """The list's query string, with another value for one filter, and without the filters drawn as tags."""
    tags = {each.parameter_name: None for each in records.filter_specs if each.drawn_as == "tag"}
    return str(records.get_query_string(tags | {by.parameter_name: value or None}))


@register.filter
def description(html: str) -> str:
    """A listing's HTML, without the images that would tell their host who is reading."""
    return mark_safe(nh3.clean(html, tags=nh3.ALLOWED_TAGS - {"img"}, url_relative="deny"))


@register.filter
def start(text: str) -> str:
    """As much of a payload or an answer as a page can bear."""
    more = len(text) - LONGEST_TEXT
    return f"{text[:LONGEST_TEXT]}\n\n… and {more:,} more characters" if more > 0 else text
