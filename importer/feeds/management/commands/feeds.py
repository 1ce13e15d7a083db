"""`jobmill feeds`."""

import math
from argparse import ArgumentParser, ArgumentTypeError
from datetime import timedelta
from itertools import compress
from typing import Any

from django.core.management import CommandError

from importer.feeds import operations
from importer.feeds.adding.intervals import parse_interval
from importer.feeds.management.editing import apply_options, dropped_rules, locate, remarks_on_address
from importer.feeds.management.options import add_feed_options
from importer.feeds.models import Feed
from importer.http.limits import Limits
from importer.http.secrets import redact_url
from importer.listings.followers.registry import catch_up_for_command
from scheduler.models import Worker
from scheduler.periodic.slots import interval_in_words
from scheduler.process.console import CommandGroup, add_json_flag, clear_errors
from scheduler.process.logs import printable


class Command(CommandGroup):
    help = "Manage feeds."

    def add_subcommands(self) -> None:
        add = self.subcommand("add", self.add)
        add.add_argument("url", help="the address of a feed or a public board, or a file")
        add.add_argument("--name", help="its listings' source (default: made from the address)")
        add.add_argument("--paused", action="store_true", help="do not import it yet")
        _add_settings(add)
        find = self.subcommand("find", self.find)
        find.add_argument(
            "addresses",
            nargs="+",
            metavar="ADDRESS",
            help="a careers page, a job, a board or a feed; - reads one a line from standard input",
        )
        find.add_argument("--add", action="store_true", help="add the first offer for each address")
        find.add_argument("--paused", action="store_true", help="with --add, do not import them yet")
        add_json_flag(find)
        edit = self.subcommand("edit", self.edit)
        edit.add_argument("name")
        edit.add_argument("--url")
        _add_settings(edit)
        for kind in ("include", "exclude"):
            edit.add_argument(
                f"--add-{kind}",
                action="append",
                metavar="FIELD:WORD",
                help=f"add to the feed's rules, which --{kind} replaces (repeatable)",
            )
        add_json_flag(self.subcommand("list", self.show))
        for name, method in (("pause", self.pause), ("resume", self.resume), ("run", self.run)):
            parser = self.subcommand(name, method)
            parser.add_argument("names", nargs="*", metavar="NAME")
            parser.add_argument("--all", action="store_true", dest="every", help=f"{name} every feed")
        self.subcommand("remove", self.remove).add_argument("names", nargs="+", metavar="NAME")

    def add(self, url: str, name: str | None, paused: bool, **options: Any) -> None:
        """Store a feed, and start importing it."""
        url, is_file = locate(url)
        if not name and (same := Feed.objects.filter(url=url).first()):
            raise CommandError(f"The feed {same} has this address. To add it a second time, give --name.")
        feed = Feed(name=name or "", url=url, is_file=is_file, paused=paused, interval=options["interval"])
        apply_options(feed, options)
        with clear_errors():
            operations.add(feed)
        pace = "paused" if paused else f"imported now and then {_every(feed)}"
        self._report(feed, f"Added {feed.name}, {pace}.", **options)
        self._remark(*remarks_on_address(feed))
        if not paused:
            self._warn_without_worker()

    def find(self, addresses: list[str], add: bool, paused: bool, as_json: bool, **options: Any) -> None:
        """Say what each address leads to, and offer the feeds and boards that can be added for it."""
        # These load every platform and the HTTP client, which the other subcommands do without.
        from importer.feeds.adding import offers, survey
        from importer.feeds.management import finding

        findings = survey.survey(finding.given_lines(addresses), Limits.from_settings(), math.inf)
        is_taken = [add and bool(each.offers) and each.verdict != "unchecked" for each in findings]
        taken = [each.offers[0].address for each in compress(findings, is_taken)]
        outcomes = offers.add_each(taken, paused=paused)
        failures = 0
        for each, was_taken in zip(findings, is_taken, strict=True):
            outcome = next(outcomes) if was_taken else offers.Outcome()
            failures += bool(outcome.refusal) or not each.is_usable
            if as_json:
                self.write_json(finding.as_json(each, outcome))
            else:
                self.stdout.write("\n".join(map(printable, finding.as_text(each, outcome))))
        if taken and not paused:
            self._warn_without_worker()
        if failures:
            raise CommandError(f"{failures:,} of {len(findings):,} addresses gave no feed.")

    def edit(self, name: str, url: str | None, interval: timedelta | None, **options: Any) -> None:
        """Change a feed. An option given as "" is cleared."""
        (feed,) = _named([name])
        rules = feed.rules
        if url:
            feed.url, feed.is_file = locate(url)
        if interval is not None:
            feed.interval = interval
        apply_options(feed, options)
        with clear_errors():
            operations.save_changes(feed)
        self._report(feed, f"Changed {feed.name}. Its next import uses the new settings.", **options)
        self._remark(*(remarks_on_address(feed) if url else []))
        for sentence in dropped_rules(rules, feed):
            # It is a part of the result, but must not get among JSON lines.
            (self._remark if options["as_json"] else self.stdout.write)(printable(sentence))

    def show(self, as_json: bool, **options: Any) -> None:
        """List the feeds and their health."""
        if as_json:
            for feed in Feed.objects.all():
                self.write_json(feed.as_json())
        else:
            headings = (
                "NAME",
                "STATE",
                "LISTINGS",
                "IMPORTED",
                "LAST IMPORT",
                "NEXT IMPORT",
                "URL",
                "LAST ERROR",
            )
            self.write_table(headings, map(_row, Feed.objects.all()))

    def pause(self, names: list[str], every: bool, **options: Any) -> None:
        """Stop importing feeds. Their listings stay."""
        self.stdout.write(f"Paused {_count(operations.pause(_named(names, every)))}.")

    def resume(self, names: list[str], every: bool, **options: Any) -> None:
        """Import paused feeds at their intervals again."""
        self.stdout.write(f"Resumed {_count(operations.resume(_named(names, every)))}.")
        self._warn_without_worker()

    def run(self, names: list[str], every: bool, **options: Any) -> None:
        """Have a worker import feeds now. --all leaves out the paused ones."""
        for feed in _named(names, every):
            if not (every and feed.paused):
                self.stdout.write(f"{feed.name}: task {operations.import_now(feed)}")
        self._warn_without_worker()

    def remove(self, names: list[str], **options: Any) -> None:
        """Remove feeds, and the listings that only they supplied."""
        for feed in _named(names):
            operations.remove(feed)
            self.stdout.write(f"Removed {feed.name}.")
        catch_up_for_command()

    def _report(self, feed: Feed, sentence: str, as_json: bool, **options: Any) -> None:
        if as_json:
            self.write_json(feed.as_json())
        else:
            self.stdout.write(sentence)

    def _remark(self, *sentences: str) -> None:
        for sentence in sentences:
            self.stderr.write(printable(sentence), str)

    def _warn_without_worker(self) -> None:
        if not Worker.objects.live().exists():
            self._remark("No worker is running, so imports wait. `jobmill up` starts one.")


def _add_settings(parser: ArgumentParser) -> None:
    parser.add_argument("--interval", type=_interval, help="such as 30m, 6h or 1d (default: 1h)")
    add_feed_options(parser)
    add_json_flag(parser)


def _interval(text: str) -> timedelta:
    try:
        return parse_interval(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def _named(names: list[str], every: bool = False) -> list[Feed]:
    if every == bool(names):
        raise CommandError("Give the names of feeds, or --all.")
    if every:
        return list(Feed.objects.filter(is_sample=False))
    feeds = list(Feed.objects.filter(name__in=names))
    if unknown := set(names) - {feed.name for feed in feeds}:
        raise CommandError(
            f"No feed is named {', '.join(map(redact_url, sorted(unknown)))}. `jobmill feeds list` shows them."
        )
    return feeds


def _row(feed: Feed) -> tuple[object, ...]:
    state = "paused" if feed.paused else feed.problem or "active"
    times = (feed.last_import_at, None if feed.paused else feed.next_import_at)
    return (feed.name, state, feed.open_listings, _every(feed), *times, feed.safe_url, feed.last_error)


def _every(feed: Feed) -> str:
    return f"every {interval_in_words(feed.interval).removeprefix('1 ')}"


def _count(feeds: int) -> str:
    return f"{feeds} feed{'' if feeds == 1 else 's'}"
