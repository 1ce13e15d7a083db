"""Small pieces of a page, shared by lists and templates. All of them escape what they are given."""

import json
from datetime import datetime
from urllib.parse import urlencode

from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import Truncator

from scheduler.models import Task

NOTHING = format_html('<span class="jm-faint">{}</span>', "–")
_TONES = {
    "good": ("success", "succeeded", "processed", "healthy", "active", "live", "listed"),
    "busy": ("running", "processing", "importing", "enqueued", "leader"),
    "warn": (
        "partial",
        "interrupted",
        "empty",
        "shrunk",
        "unfilled",
        "incomplete",
        "withheld",
        "retrying",
        "corrected",
        "filtered",
    ),
    "bad": (
        "failed",
        "dead letter",
        "crashed",
        "failing",
        "gone",
        "hidden",
        "silent",
        "blocked",
        "locked out",
        "no worker",
    ),
}
_TONE_OF = {word: tone for tone, words in _TONES.items() for word in words}


def tone(word: str) -> str:
    """The colour of a state's name, as the end of a CSS class."""
    return _TONE_OF.get(word.lower(), "idle")


def badge(word: str) -> str:
    return format_html('<span class="jm-badge jm-{}">{}</span>', tone(word), word.capitalize())


def icon(name: str) -> str:
    return format_html('<span class="material-symbols-outlined" aria-hidden="true">{}</span>', name)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def number(value: int | None, colour: str = "plain") -> str:
    """A zero is faint, so that the eye finds what happened."""
    return format_html(
        '<span class="jm-number jm-{}">{}</span>', colour if value else "faint", f"{value or 0:,}"
    )


def percentage(share: float) -> str:
    """Rounding never makes "some" look like none, or "most" like all."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def span(seconds: float) -> str:
    """A length of time, in the one unit that suits it."""
    for unit, size, below in (("ms", 0.001, 1), ("s", 1, 60), ("min", 60, 3600), ("h", 3600, 172_800)):
        if seconds < below:
            return f"{seconds / size:.1f} s" if 1 <= seconds < 10 else f"{seconds / size:.0f} {unit}"
    return f"{seconds / 86_400:,.0f} days"


def exact(moment: datetime) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M:%S %Z}"


def when(moment: datetime | None) -> str:
    """How long ago or ahead, with the exact time under the pointer."""
    if moment is None:
        return NOTHING
    ahead = round((moment - timezone.now()).total_seconds())
    distance = f"{abs(ahead)} s" if abs(ahead) < 60 else span(abs(ahead))
    words = "now" if not ahead else f"in {distance}" if ahead > 0 else f"{distance} ago"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact(moment), words)


def with_note(main: object, note: str | None, colour: str = "faint") -> str:
    """Two lines, the second small and cut to the cell's width."""
    text = Truncator(note or "").chars(300)
    return format_html('{}<span class="jm-note jm-{}" title="{}">{}</span>', main, colour, text, text)


def when_exactly(moment: datetime) -> str:
    return with_note(when(moment), exact(moment))


def link(text: object, view: str, *args: object, **query: object) -> str:
    url = reverse(f"admin:{view}", args=args) + (f"?{urlencode(query)}" if query else "")
    return format_html('<a class="jm-link" href="{}">{}</a>', url, text)


def with_count(label: str, count: int) -> str:
    return format_html('{} <span class="jm-count">{}</span>', label, f"{count:,}")


def between(start: datetime | None, end: datetime | None) -> str:
    return span(max(0, (end - start).total_seconds())) if start and end else NOTHING


def arguments(task: Task) -> str:
    """A task's arguments, as they would be written in a call."""
    named = (f"{name!a}"[1:-1] + f"={value!r}" for name, value in task.message.kwargs.items())
    return Truncator(", ".join([*map(repr, task.message.args), *named])).chars(200)


def pretty_json(value: object) -> str:
    # A lone surrogate is valid in JSON, and would fail the page's encoding.
    return json.dumps(value, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode()


def country_name(code: str) -> str:
    import pycountry

    country = pycountry.countries.get(alpha_2=code)
    return str(getattr(country, "common_name", None) or getattr(country, "name", code))
