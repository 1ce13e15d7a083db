"""`jobmill worth`."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from importer.enrich.worth import worth_of
from importer.feeds.models import Feed
from importer.search.errors import quoted
from scheduler.process.console import JobmillCommand, add_json_flag


class Command(JobmillCommand):
    help = (
        "Show what each feed adds: the listings that only it has, those that it had first, and its overlaps."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="*", metavar="FEED")
        add_json_flag(parser)

    def handle(self, names: list[str], as_json: bool, **options: Any) -> None:
        feeds = {feed.name: feed for feed in Feed.objects.all()}
        for name in set(names) - feeds.keys():
            raise CommandError(f"There is no feed named {quoted(name)}.")
        worths = {name: worth_of(feeds[name]) for name in names or feeds}
        if as_json:
            for name, worth in worths.items():
                self.write_json({"name": name} | worth.as_json())
            return
        rows = (
            (
                *(name, f"{worth.listings:,}", f"{worth.only_here:,}"),
                f"{worth.first:,} of {worth.shared:,}" if worth.shared else None,
                ", ".join(f"{other.name} ({count:,})" for other, count in worth.overlaps),
            )
            for name, worth in worths.items()
        )
        self.write_table(("NAME", "LISTINGS", "ONLY HERE", "HAD FIRST", "OVERLAPS"), rows)
