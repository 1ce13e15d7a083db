"""`jobmill groups`."""

from typing import Any

from django.core.management import CommandError

from importer.enrich.groups import decisions
from importer.enrich.why.question import one_listing
from importer.listings.followers.registry import catch_up_for_command
from scheduler.process.console import CommandGroup, add_json_flag, clear_errors
from scheduler.process.logs import printable


class Command(CommandGroup):
    help = (
        "See why listings are duplicates, and split or join them. A listing is named by its id or its link."
    )

    def add_subcommands(self) -> None:
        for method in (self.show, self.split, self.reset):
            parser = self.subcommand(method.__name__, method)
            parser.add_argument("listing", metavar="LISTING")
            if method == self.show:
                add_json_flag(parser)
        self.subcommand("join", self.join).add_argument("listings", nargs="+", metavar="LISTING")

    def handle(self, *args: Any, **options: Any) -> None:
        catch_up_for_command()  # With no worker, the groups may lag behind what was done in the dashboard.
        with clear_errors():
            super().handle(*args, **options)

    def show(self, listing: str, as_json: bool, **options: Any) -> None:
        """Show a listing's group, the leader first, and the evidence for each of the others."""
        group = decisions.group_of(one_listing(listing))
        if as_json:
            for member in group:
                self.write_json(member.as_json())
        elif group:
            rows = (
                (each.pk, each.source, each.title, reason if each.duplicate_of else "It leads.")
                for each, reason in group
            )
            self.write_table(("ID", "FEED", "TITLE", "WHY"), rows)
        else:
            self.stdout.write("It is in no group.")

    def split(self, listing: str, **options: Any) -> None:
        """Take a listing out of its group, whatever later imports say."""
        found = one_listing(listing)
        if not decisions.split(found.pk):
            raise CommandError("It is in no group.")
        self.stdout.write(printable(f"Split {found} from its group."))

    def join(self, listings: list[str], **options: Any) -> None:
        """Put listings of different feeds in one group, whatever later imports say."""
        ids = {one_listing(listing).pk for listing in listings}
        decisions.join(ids)
        self.stdout.write(f"Joined {len(ids)} listings.")

    def reset(self, listing: str, **options: Any) -> None:
        """Forget a listing's splits and joins, so that the evidence decides again."""
        was_decided = decisions.reset(one_listing(listing).pk)
        self.stdout.write(
            "The evidence decides its group again." if was_decided else "It was never split or joined."
        )
