import io
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from importer.feeds.models import Feed
from importer.listings.models import Listing
from importer.publish.exports import CONTENT_TYPES, export
from scheduler.process.console import JobmillCommand


class Command(JobmillCommand):
    help = "Write every listing that is not hidden, closed ones too, to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--source", metavar="NAME", help="only the listings that this feed carries")
        parser.add_argument("--format", choices=CONTENT_TYPES, default="jsonl", dest="format_name")

    def handle(self, source: str | None, format_name: str, **options: Any) -> None:
        listings = Listing.objects.visible()
        if source is not None:
            if not (source.isprintable() and Feed.objects.filter(name=source).exists()):
                raise CommandError(f"No feed is named {source!r}. `jobmill feeds list` shows the names.")
            listings = listings.carried_by(source)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # Whatever the locale is.
        for piece in export(listings, format_name):
            self.stdout.write(piece, ending="")
