"""`jobmill import_feed`."""

import logging
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from importer.feeds import operations
from importer.feeds.actors import import_message
from importer.feeds.fetching import longest_wait
from importer.feeds.management.editing import apply_options, dropped_rules, locate
from importer.feeds.management.options import add_feed_options, board_advice
from importer.feeds.management.progress import progress_bar
from importer.feeds.models import Feed, ImportLog, ImportStatus
from importer.listings.followers.registry import catch_up_for_command
from scheduler.errors import AlreadyRunning
from scheduler.process.console import JobmillCommand, add_json_flag, clear_errors
from scheduler.process.logs import printable
from scheduler.store.states import WAITING
from scheduler.worker.inline import run_here

FAILURES_SHOWN = 5
# When a host needs a longer wait than this, the import fails and says so.
LONGEST_WAIT_SECONDS = 120


class Command(JobmillCommand):
    help = "Import feeds now, in this process. A new source is stored as a paused feed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "sources", nargs="+", metavar="SOURCE", help="a URL, a file or a stored feed's name"
        )
        parser.add_argument("--name", help="the feed's name (default: made from its address)")
        add_json_flag(parser)
        add_feed_options(parser)

    def handle(self, sources: list[str], as_json: bool, **options: Any) -> None:
        if options["name"] and len(sources) > 1:
            raise CommandError("--name names one feed, so give one source with it.")
        failures = []
        for source in sources:
            try:
                log = self._import(_stored_feed(source, options))
            except CommandError as error:
                failures.append(str(error))
                continue
            (self._show_json if as_json else self._show)(log)
            if log.status == ImportStatus.FAILED:
                failures.append(f"{log.source}: {log.error_message}")
        catch_up_for_command()
        if failures:
            raise CommandError("\n".join(map(printable, failures)))

    def _import(self, feed: Feed) -> ImportLog:
        """Waits its turn while a worker imports the feed, or while the feed's host is busy."""
        logging.disable(logging.ERROR)  # This command says how it went.
        patience = longest_wait.set(LONGEST_WAIT_SECONDS)
        try:
            with progress_bar(feed) as say:
                return _import_when_free(feed, say)
        finally:
            longest_wait.reset(patience)
            logging.disable(logging.NOTSET)

    def _show_json(self, log: ImportLog) -> None:
        self.write_json(log.as_json())

    def _show(self, log: ImportLog) -> None:
        if log.status != ImportStatus.FAILED or log.total_fetched:
            self.stdout.write(printable(f"{log.source}: {log.status}, {log.summary()}"))
        if log.warning:
            print(printable(f"  incomplete, so no missing listing closes: {log.warning}"), file=sys.stderr)
        if log.notes:
            print(printable(f"  note: {log.notes}"), file=sys.stderr)
        for failure in log.failed_details[:FAILURES_SHOWN]:
            print(printable(f"  failed: {failure['sourceId']}: {failure['reason']}"), file=sys.stderr)


def _import_when_free(feed: Feed, say: Callable[[str], None]) -> ImportLog:
    while True:
        started = timezone.now()
        try:
            task = run_here(import_message(feed))
        except AlreadyRunning:
            say("Waiting for another import of this feed to end")
        else:
            if (
                log := ImportLog.objects.filter(task_id=task.pk, timestamp__gte=started)
                .order_by("timestamp")
                .last()
            ):
                return log
            if task.state not in WAITING:
                raise CommandError(
                    f"{feed.name}: {task.error or 'The feed was removed or its import cancelled.'}"
                )
            say(printable(task.progress_text))
            time.sleep(max(0, (task.run_at - timezone.now()).total_seconds() - 0.5))
        time.sleep(0.5)


def _stored_feed(source: str, options: dict[str, Any]) -> Feed:
    """The feed with this name or address, with the options applied. A new address becomes a paused feed."""
    name = options["name"]
    feed = Feed.objects.filter(name=source).first() if name in (None, source) else None
    if feed is None:
        url, is_file = locate(source, or_else=", and no feed has that name")
        same = Feed.objects.filter(name=name) if name else Feed.objects.filter(url=url).order_by("pk")
        feed = same.first() or Feed(name=name or "", paused=True)
        feed.url, feed.is_file, feed.is_sample = url, is_file, False
    rules = feed.rules
    apply_options(feed, options)
    with clear_errors():
        (operations.save_changes if feed.pk else operations.add)(feed)
    for sentence in (*dropped_rules(rules, feed), *board_advice(feed.url)):
        print(printable(sentence), file=sys.stderr)
    return feed
