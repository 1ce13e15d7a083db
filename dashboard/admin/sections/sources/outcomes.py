"""An import's counts, in words."""

from django.utils.html import format_html, format_html_join

from dashboard.admin.shared import cells
from importer.feeds.models.imports import ITEM_OUTCOMES, ImportLog

MEANINGS = {
    "new": "Jobs that no feed had listed before",
    "updated": "Listed before, and changed since",
    "unchanged": "The same as at the last import",
    "duplicate": "Joined a listing from another feed, or repeated an earlier item",
    "filtered": "Left out by the feed's rules, or at the publisher's wish",
    "failed": "Could not be read",
    "closed": "Listings that left the feed. They are not among its items",
}
EXPIRED = "They were past their expiry date when they arrived, so they are stored as closed"
_COLOURS = {"new": "good", "updated": "busy", "failed": "bad"}


def outcomes(log: ImportLog) -> str:
    """What became of an import's items. Every outcome that occurred is named, so they add up to the total."""
    occurred = (
        (_COLOURS.get(name, "faint"), MEANINGS.get(name, ""), f"{count:,} {name}")
        for name in ITEM_OUTCOMES
        if (count := getattr(log, name))
    )
    expired = [("warn", EXPIRED, f"({log.expired:,} of the new had expired)")] if log.expired else []
    parts = format_html_join(" ", '<span class="jm-{}" title="{}">{}</span>', [*occurred, *expired])
    return format_html('<span class="jm-outcomes">{}</span>', parts) if parts else cells.NOTHING
