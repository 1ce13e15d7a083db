"""`jobmill platforms`: what can be read by pasting an address."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from importer.errors import FeedError
from importer.http.limits import Limits
from importer.http.secrets import redact_url
from importer.reading.platforms import registry
from importer.reading.platforms.declaration import Platform
from importer.reading.source import discover
from scheduler.process.console import JobmillCommand, add_json_flag


class Command(JobmillCommand):
    help = "List the platforms that can be read, or find what to add for an address. Needs no server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("address", nargs="?", help="an employer's careers page, a board or one job")
        add_json_flag(parser)

    def handle(self, address: str | None, as_json: bool, **options: Any) -> None:
        platforms = map(registry.named, registry.NAMES)
        if address:
            self._show_offers(address, as_json)
        elif as_json:
            for platform in platforms:
                self.write_json(_as_json(platform))
        else:
            rows = ((p.name, p.title, p.kind, p.checked, p.example) for p in platforms)
            self.write_table(("NAME", "PLATFORM", "KIND", "CHECKED AGAINST", "ADDRESS"), rows)
            self.stdout.write("\nNone has been tried live. --platform NAME applies one to any host.")

    def _show_offers(self, address: str, as_json: bool) -> None:
        try:
            offers = discover(address, Limits.from_settings())
        except FeedError as error:
            raise CommandError(str(error)) from None
        # A token that a public page shows is no secret, and its board cannot be read without it.
        rows = [(what, redact_url(url) if address.strip() in url else url) for url, what in offers]
        if as_json:
            for what, url in rows:
                self.write_json({"url": url, "what": what})
        else:
            self.write_table(("FOUND", "ADDRESS"), rows)
            self.stdout.write("\n`jobmill feeds add ADDRESS` adds one.")


def _as_json(platform: Platform) -> dict[str, object]:
    rate = platform.rate
    return {
        "name": platform.name,
        "title": platform.title,
        "kind": platform.kind,
        "example": platform.example,
        "listsAllJobs": platform.is_snapshot,
        "fetchesDetails": platform.read_detail is not None,
        "rate": rate and {"requests": rate.requests, "seconds": rate.seconds},
        "checkedAgainst": platform.checked,
        "triedLive": False,
        "remark": platform.remark or None,
    }
