"""`jobmill export_listings`."""

import io
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from importer.feeds.models import Feed
from importer.publish.exports import CONTENT_TYPES, export
from importer.search.selection import Audience, Selection, SelectionError
from scheduler.process.console import JobmillCommand


class Command(JobmillCommand):
    help = "Write every listing that readers may see, closed ones too, to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--source", metavar="NAME", help="only the listings that this feed carries")
        parser.add_argument(
            "--where", help="only the listings that match, such as 'title:python AND country:CA'"
        )
        parser.add_argument(
            "--distinct", action="store_true", help="leave out the duplicates of other listings"
        )
        parser.add_argument("--private", action="store_true", help="add the private field, a paid feed's bid")
        parser.add_argument("--format", choices=CONTENT_TYPES, default="jsonl", dest="format_name")

    def handle(self, source: str | None, format_name: str, **options: Any) -> None:
        if source is not None and not (source.isprintable() and Feed.objects.filter(name=source).exists()):
            raise CommandError(f"No feed is named {source!r}. `jobmill feeds list` shows the names.")
        where, distinct = options.get("where") or "", options.get("distinct")
        try:
            selection = Selection.of(
                Audience.TOKEN, status="all", source=source, where=where, distinct=distinct
            )
        except SelectionError as error:
            raise CommandError(error.pointing_into(where)) from None
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # The file is UTF-8 whatever the locale is.
        for piece in export(selection.listings(), format_name, private=options.get("private", False)):
            self.stdout.write(piece, ending="")
