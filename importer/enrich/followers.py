"""Declares the follower that keeps the groups."""

import time

from importer.enrich.models import RulesProgress
from importer.listings.changes import Changes
from importer.listings.followers.follower import Follower

BATCH = 2_000
REQUEST_SECONDS = 5
_FIELDS = ("source", "company_key", "title_key", "posting")


class _GroupFollower(Follower):
    def catch_up(self) -> int:
        """With no worker running, nothing else would let the rules act on the time that has passed."""
        _apply_rules()
        return super().catch_up()


def followers() -> list[Follower]:
    return [_GroupFollower("groups", _handle, BATCH, fields=_FIELDS, runs_in_commands=True)]


def catch_up_for_request() -> bool:
    """Apply the rules and decide the groups for as long as a web request can wait. Workers do the rest.

    Returns whether the rules have acted on every listing.
    """
    end = time.monotonic() + REQUEST_SECONDS
    are_applied = _apply_rules(REQUEST_SECONDS)
    (groups,) = followers()
    while time.monotonic() < end and groups.step(wait=False):
        pass
    return are_applied


def _apply_rules(seconds: float | None = None) -> bool:
    if not RulesProgress.objects.exists():
        return True
    from importer.enrich import rules

    return rules.apply(seconds)


def _handle(changes: Changes) -> None:
    from importer.enrich.groups.following import handle

    handle(changes)
