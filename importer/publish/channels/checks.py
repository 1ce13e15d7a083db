"""What a channel's settings may be. Each function gives its objection as a sentence, or None."""

import re
from typing import Any

from django.utils.encoding import iri_to_uri

from importer.publish.channels.links import LONGEST_SLUG, PLACEHOLDER

LONGEST_TITLE = 200
MOST_NEWEST = 10_000
MOST_PARAMETERS = 20
LONGEST_PARAMETER = 200
# With addresses of this length, a full sitemap is still within the protocol's 50 MB.
LONGEST_PAGE_ADDRESS = 500

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")
_PAGE_ADDRESS = re.compile(r"https?://[^/?#@{}\s]+[/?][^#{}\s]*", re.IGNORECASE)
_PARAMETER_NAME = re.compile(r"[\w.\[\]-]{1,50}", re.ASCII)


def objections(channel: Any) -> dict[str, str]:
    """By the name of the setting."""
    found = {check.__name__: check(getattr(channel, check.__name__)) for check in _CHECKS}
    return {setting: objection for setting, objection in found.items() if objection}


def name(value: object) -> str | None:
    if isinstance(value, str) and _NAME.fullmatch(value):
        return None
    return "A name has up to 50 small letters, digits, hyphens and underscores."


def title(value: object) -> str | None:
    if isinstance(value, str) and value.isprintable() and len(value) <= LONGEST_TITLE:
        return None
    return f"A title is one line of up to {LONGEST_TITLE} characters."


def where(value: object) -> str | None:
    return None if isinstance(value, str) else "`where` is a text, such as title:python AND country:CA."


def public(value: object) -> str | None:
    return None if isinstance(value, bool) else "`public` is true or false."


def page_template(value: object) -> str | None:
    if value == "":
        return None
    if not (isinstance(value, str) and "{id}" in value):
        return "The page template needs {id}, as in https://board.example/jobs/{id}."
    longest = PLACEHOLDER.sub("x" * LONGEST_SLUG, value)
    if "{" in longest or "}" in longest:
        return "The page template can hold only {id} and {slug}."
    if not (value.isprintable() and _PAGE_ADDRESS.fullmatch(longest)):
        return "The page template is an http or https address with no space, # or password."
    if len(iri_to_uri(longest).replace("&", "&amp;")) > LONGEST_PAGE_ADDRESS:
        return f"The page template gives addresses over the limit of {LONGEST_PAGE_ADDRESS} characters."
    return None


def tracking(value: object) -> str | None:
    if not isinstance(value, dict) or len(value) > MOST_PARAMETERS:
        return f"Tracking takes up to {MOST_PARAMETERS} parameters, each with a name and a value."
    for parameter, text in value.items():
        if not (isinstance(parameter, str) and _PARAMETER_NAME.fullmatch(parameter)):
            return "A tracking parameter's name has only letters, digits and _.-[], as utm_source does."
        if not (isinstance(text, str) and text.isprintable() and 0 < len(text) <= LONGEST_PARAMETER):
            return f"The tracking parameter {parameter} needs a text of 1 to {LONGEST_PARAMETER} characters."
    return None


def newest(value: object) -> str | None:
    if type(value) is int and 1 <= value <= MOST_NEWEST:
        return None
    return f"The number of newest listings is from 1 to {MOST_NEWEST:,}."


_CHECKS = (name, title, where, public, page_template, tracking, newest)
