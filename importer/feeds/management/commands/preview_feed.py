"""`jobmill preview_feed`: show what a feed would give, and store nothing."""

from argparse import ArgumentParser
from collections import Counter
from itertools import islice
from typing import Any

from django.core.management.base import CommandError

from importer.errors import FeedError
from importer.feeds.management.options import add_feed_options, board_advice, feed_options, is_file
from importer.feeds.preview import Entry, Outcome, as_previewed, judge_items
from importer.fields import ListingFields, Place, wire_fields
from importer.http.limits import Limits
from importer.reading.document import Document
from importer.reading.rules import Rules
from importer.reading.source import Reading, Source, open_feed
from scheduler.process.console import JobmillCommand, add_json_flag, positive_int
from scheduler.process.logs import printable


class Command(JobmillCommand):
    help = "Show a feed's listings as they would be stored, one a line. Needs no server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help="the address of a feed, a board or a careers page, or a file")
        add_json_flag(parser)
        parser.add_argument("--limit", type=positive_int, metavar="N", help="read only the first N items")
        add_feed_options(parser)

    def handle(self, *args: object, **options: Any) -> None:
        given = feed_options(options)
        source = Source(
            options["source"],
            headers=given.get("headers", {}),
            mapping=given.get("mapping", {}),
            rules=Rules.parse(given.get("rules", {})),
            default_company=given.get("default_company"),
            is_file=is_file(options["source"]),
            platform=given.get("platform"),
            default_country=given.get("default_country"),
        )
        for sentence in board_advice(source.location):
            self._remark(sentence)
        counts: Counter[Outcome] = Counter()
        warnings: list[str] = []
        try:
            with open_feed(
                as_previewed(source),
                Limits.from_settings(),
                wanted=options["limit"],
                look=lambda page: warnings.extend(_mapping_warnings(source, page)),
            ) as reading:
                for entry in islice(judge_items(reading), options["limit"]):
                    counts[entry.outcome] += 1
                    self._show(entry, as_json=options["as_json"])
        except FeedError as error:
            raise CommandError(str(error)) from None
        for warning in warnings:
            self._remark(f"warning: {warning}")
        if counts["failed"] and not counts["kept"] + counts["filtered"]:
            raise CommandError(f"None of the feed's {counts.total()} items could be read.")
        for note in reading.notes:
            self._remark(f"note: {note}")
        for offer in reading.offers:
            self._remark(f"The page leads to a whole board: {offer}")
        self._remark(_summary(reading, counts))

    def _show(self, entry: Entry, *, as_json: bool) -> None:
        if not entry.fields or entry.outcome != "kept":
            self._remark(f"{entry.outcome}: {entry.title or entry.source_id}: {entry.reason}")
        elif as_json:
            self.write_json(wire_fields(entry.fields))
        else:
            self.stdout.write(printable(_line(entry.fields)))
        for warning in entry.warnings:
            self._remark(f"note: {entry.title}: {warning}")

    def _remark(self, text: str) -> None:
        self.stderr.write(printable(text), style_func=str)


def _mapping_warnings(source: Source, page: Document) -> list[str]:
    if not source.mapping:
        return []
    # It is slow to load, and most feeds have no mapping.
    from importer.reading.inspection import page_warnings

    return page_warnings(source, page)


def _line(fields: ListingFields) -> str:
    amounts = dict.fromkeys(
        f"{amount:,}".removesuffix(".00") for amount in (fields.salary_min, fields.salary_max) if amount
    )
    terms = (
        "-".join(amounts),
        fields.salary_currency,
        fields.salary_period and f"per {fields.salary_period}",
    )
    salary = fields.salary or " ".join(filter(None, terms))
    posted = fields.posted_date.date().isoformat() if fields.posted_date else None
    if fields.salary_origin == "text":
        salary += " (from the text)"
    places = "; ".join([*map(_place, fields.places), *fields.areas])
    where = " ".join(filter(None, (fields.location, places and f"[{places}]")))
    work = (fields.workplace, fields.seniority, fields.job_type)
    return " | ".join(filter(None, (fields.title, fields.company, where, *work, salary, posted, fields.link)))


def _place(place: Place) -> str:
    return ", ".join(filter(None, (place["city"], place["region"], place["country"])))


def _summary(reading: Reading, counts: Counter[Outcome]) -> str:
    kind = "snapshot" if reading.is_snapshot else "window"
    listings = f"{counts['kept']} listing{'' if counts['kept'] == 1 else 's'}"
    others = [f"{count} {outcome}" for outcome, count in counts.items() if outcome != "kept"]
    unread = "" if reading.complete else f" {reading.incomplete_because}"
    return f"{reading.format_name} ({kind}): {', '.join([listings, *others])}.{unread}"
