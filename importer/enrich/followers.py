"""Declares the follower that keeps the groups."""

from importer.enrich.models import RulesProgress
from importer.listings.changes import Changes
from importer.listings.followers.follower import Follower

BATCH = 2_000
_FIELDS = ("source", "is_active", "hidden", "withheld", "company_key", "title_key", "posting")


class _GroupFollower(Follower):
    def catch_up(self) -> int:
        """With no worker running, nothing else would let the rules act on the time that has passed."""
        if RulesProgress.objects.exists():
            from importer.enrich import rules

            rules.apply()
        return super().catch_up()


def followers() -> list[Follower]:
    return [_GroupFollower("groups", _handle, BATCH, fields=_FIELDS, runs_in_commands=True)]


def _handle(changes: Changes) -> None:
    from importer.enrich.groups.following import handle

    handle(changes)
