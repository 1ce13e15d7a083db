"""`jobmill groups`."""

from typing import Any

from django.core.management import CommandError

from importer.enrich.groups import decisions
from importer.enrich.why.question import Question
from importer.listings.followers.registry import catch_up_for_command
from importer.listings.models import Listing
from importer.search.errors import quoted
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
        group = decisions.group_of(_named(listing))
        if as_json:
            for each, reason in group:
                facts = {"_id": each.pk, "title": each.title, "source": each.source, "link": each.link}
                self.write_json(facts | {"duplicateOf": each.duplicate_of, "reason": reason or None})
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
        found = _named(listing)
        if not decisions.split(found.pk):
            raise CommandError("It is in no group.")
        self.stdout.write(printable(f"Split {found} from its group."))

    def join(self, listings: list[str], **options: Any) -> None:
        """Put listings of different feeds in one group, whatever later imports say."""
        ids = {_named(listing).pk for listing in listings}
        decisions.join(ids)
        self.stdout.write(f"Joined {len(ids)} listings.")

    def reset(self, listing: str, **options: Any) -> None:
        """Forget a listing's splits and joins, so that the evidence decides again."""
        was_decided = decisions.reset(_named(listing).pk)
        self.stdout.write(
            "The evidence decides its group again." if was_decided else "It was never split or joined."
        )


def _named(text: str) -> Listing:
    question = Question(text)
    found = question.listings(20)
    # Other listings of the same posting fit a link too, and are usually the rest of its group.
    found = [listing for listing in found if listing.link == question.text] or found
    if len(found) != 1:
        trouble = "More than one listing fits" if found else "No listing fits"
        raise CommandError(printable(f"{trouble} {quoted(text)}. `jobmill why` shows the ids of listings."))
    return found[0]
