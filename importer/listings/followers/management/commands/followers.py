"""`jobmill followers`."""

from typing import Any

from django.core.management import CommandError

from importer.listings.followers.follower import Follower
from importer.listings.followers.registry import active_followers, backlogs
from scheduler.errors import Defer
from scheduler.process.console import CommandGroup, add_json_flag


class Command(CommandGroup):
    help = "Look after what follows the changes to listings, such as the search index."

    def add_subcommands(self) -> None:
        add_json_flag(self.subcommand("list", self.show))
        self.subcommand("sync", self.sync).add_argument("names", nargs="*", metavar="NAME")
        self.subcommand("rebuild", self.rebuild).add_argument("names", nargs="+", metavar="NAME")

    def show(self, as_json: bool, **options: Any) -> None:
        """Show how far behind each follower is."""
        if not as_json:
            self.write_facts({name: backlog.summary() for name, backlog in backlogs().items()})
            return
        for name, backlog in backlogs().items():
            self.write_json({"name": name} | backlog.as_json())

    def sync(self, names: list[str], **options: Any) -> None:
        """Handle what is due now, in this process, for the named followers or for all."""
        for follower in _named(names):
            try:
                self.stdout.write(f"{follower.name}: changes handled: {follower.catch_up():,}.")
            except Defer as obstacle:
                raise CommandError(f"{follower.name}: {obstacle.reason}") from None

    def rebuild(self, names: list[str], **options: Any) -> None:
        """Go through every listing again, in this process."""
        for follower in _named(names):
            follower.rebuild()
        self.sync(names)


def _named(names: list[str]) -> list[Follower]:
    followers = active_followers()
    for name in names:
        if name not in followers:
            raise CommandError(f"No follower named {name!r} is on. These are: {', '.join(followers)}.")
    return [followers[name] for name in names or followers]
