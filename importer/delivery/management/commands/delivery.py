"""`jobmill delivery`."""

import logging
import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from importer.delivery import control, foreground, outbox, status, uploads
from importer.delivery.errors import Refused
from importer.delivery.folder import folders, payloads, placing
from importer.delivery.models import DEFAULT, Delivery, Status, Target
from importer.delivery.pace import gate
from importer.delivery.posting import client
from importer.delivery.posting.sending import Outcome
from scheduler.process.console import CommandGroup, add_json_flag, positive_int
from scheduler.process.logs import printable


class Command(CommandGroup):
    help = (
        "Send what waits for a target, such as the JSON files of the pending folder, and see how that stands."
    )

    def add_subcommands(self) -> None:
        show, run = self.subcommand("status", self.show), self.subcommand("run", self.run)
        send = self.subcommand("send", self.send)
        send.add_argument(
            "file", type=Path, metavar="FILE", help="a path, or a pending or failed file's name"
        )
        send.add_argument(
            "--force", action="store_true", help="even beyond the quota, or if the name had other content"
        )
        check = self.subcommand("check", self.check_files)
        retry = self.subcommand("retry", self.retry)
        retry.add_argument("files", nargs="*", type=Path, metavar="FILE", help="(every failed file)")
        retry.add_argument("--all", action="store_true", help="every failed file, as when none is named")
        reset = self.subcommand("reset", self.reset)
        reset.add_argument("--forget", action="store_true", help="also delete the records of what was sent")
        pause, resume = self.subcommand("pause", self.pause), self.subcommand("resume", self.resume)
        waiting = self.subcommand("waiting", self.waiting)
        waiting.add_argument("--limit", type=positive_int, default=50, help="how many to list (%(default)s)")
        withdraw = self.subcommand("withdraw", self.withdraw)
        withdraw.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a pending file's name")
        adopt = self.subcommand("adopt", self.adopt)
        adopt.add_argument("--from", dest="uri", required=True, metavar="URI", help="the old MongoDB")
        adopt.add_argument("--db", default="search-engine", metavar="NAME", help="(%(default)s)")
        adopt.add_argument("--dry-run", action="store_true", help="report, and store nothing")
        for parser in (show, waiting, run, send, check, retry, withdraw, adopt):
            add_json_flag(parser)
        for parser in (show, waiting, run, send, check, retry, withdraw, adopt, reset, pause, resume):
            parser.add_argument("--target", default=DEFAULT, metavar="NAME", help="(%(default)s)")

    def handle(self, method: Callable[..., None], **options: Any) -> None:
        self.as_json = options.get("as_json", False)
        try:
            self.target = Target.objects.named(options.get("target", DEFAULT))
            with suppress(OSError):  # A scan reports it.
                if not self.target.channel:
                    folders.create(self.target)
            method(**options)
        except Refused as refusal:
            raise CommandError(printable(str(refusal))) from None

    def show(self, **options: Any) -> None:
        """Show the ramp's day, the quota, the next send and when the backlog will be done."""
        now, counts = status.delivery_status(gate.clock(), self.target.name), status.counts(self.target.name)
        facts = {
            "Day": now.day,
            "Quota": now.quota or "none",
            "Sent today": now.sent,
            "Window": now.window,
            "Pending": now.pending,
            "Next send": now.next_send and f"{timezone.localtime(now.next_send):%Y-%m-%d %H:%M:%S}",
            "Waiting": now.waiting,
            "Done on": now.finishes_on,
            "Records": ", ".join(f"{count} {name}" for name, count in counts.items()),
            "API": now.address,
            "Channel": now.channel or None,
            **{f"{name.title()} folder": path for name, path in now.folders.items()},
        }
        lines = (f"{name:<17}{value}" for name, value in facts.items() if value is not None)
        self._report(now.as_json() | {"deliveries": counts}, *lines)

    def waiting(self, limit: int, **options: Any) -> None:
        """List what waits to be sent, with the reason and about when it will go."""
        rows = status.waiting(gate.clock(), self.target.name, most=limit)
        if self.as_json:
            for row in rows:
                self.write_json(row.as_json())
        elif rows:
            cells = ((f"{row.event} {row.name}".strip(), row.until, row.reason) for row in rows)
            self.write_table((self.target.unit.title(), "Until about", "Why"), cells)
        else:
            self.stdout.write("Nothing is waiting.")

    def run(self, **options: Any) -> None:
        """Scan once, and send here the files that fall due within one scan interval."""
        _silence_outcome_log()
        totals = Counter(self._tell(outcome).status for outcome in foreground.run(self.target.name))
        if not self.as_json:
            now = status.delivery_status(gate.clock(), self.target.name)
            summary = f"{totals[Status.PROCESSED]} processed, {totals[Status.FAILED]} failed, {now.pending} pending."
            due = now.next_send and f"Next send: {timezone.localtime(now.next_send):%Y-%m-%d %H:%M:%S}."
            self._report(
                None, " ".join(part for part in (summary, now.waiting, due) if isinstance(part, str))
            )

    def send(self, file: Path, force: bool, **options: Any) -> None:
        """Send one file now, even outside the window."""
        _silence_outcome_log()
        pending, _, failed = placing.folders_of(self.target)
        places = (Path.cwd() / file, pending / file, failed / file)
        path = next((place for place in places if os.path.lexists(place)), places[0])
        if self._tell(foreground.send(path, force=force, target=self.target.name)).status != Status.PROCESSED:
            raise CommandError("The file was not delivered.")

    def check_files(self, **options: Any) -> None:
        """Say whether the API is reachable and which pending files are invalid. Sends nothing."""
        fault, pending = client.connection_fault(self.target), self.target.folders.pending
        names = [] if self.target.channel else _names_in(pending)
        count = outbox.load(self.target).count() if self.target.channel else len(names)
        found = ((name, payloads.read(pending / name)) for name in names)
        invalid = [{"filename": name, "reason": read.fault} for name, read in found if read and read.fault]
        api = self.target.shown_address
        self._report(
            {
                "api": api,
                "reachable": not fault,
                "fault": fault or None,
                "pending": count,
                "invalid": invalid,
            },
            f"{api} is not reachable ({fault})." if fault else f"{api} is reachable.",
            *("{filename}: {reason}".format(**file) for file in invalid),
            f"{count} pending, {len(invalid)} invalid.",
        )
        if fault or invalid:
            raise CommandError("The API is not reachable." if fault else "Some pending files are invalid.")

    def retry(self, files: list[Path], **options: Any) -> None:
        """Move failed files back to the pending folder, or send a push's failed events again."""
        target, names = self.target.name, [file.name for file in files]
        if not names:
            retried = control.retry_all(target)
        elif self.target.channel:
            retried = control.retry(Delivery.objects.of(target).filter(filename__in=names))
        else:
            retried = control.retry_files(names, target)
        done = "Queued {} again." if self.target.channel else "Moved {} back to the pending folder."
        self._tally(retried, done.format(retried.count))

    def withdraw(self, files: list[Path], **options: Any) -> None:
        """Take files out of the pending folder before they are sent."""
        withdrawn = uploads.withdraw([file.name for file in files], self.target.name)
        self._tally(
            withdrawn, f"Moved {withdrawn.count} to {self.target.folders.failed / uploads.WITHDRAWN}."
        )

    def reset(self, forget: bool, **options: Any) -> None:
        """Start the ramp again from its first day."""
        control.reset(forget=forget, target=self.target.name)
        self.stdout.write(f"The ramp is at day 1, and the history is {'forgotten' if forget else 'kept'}.")

    def pause(self, **options: Any) -> None:
        """Send nothing more until resumed."""
        control.pause(self.target.name)
        self.stdout.write("Delivery is paused.")

    def resume(self, **options: Any) -> None:
        """Go on sending, and probe a blocked API at once."""
        control.resume(self.target.name)
        control.probe_now(self.target.name)
        self.stdout.write("Delivery is resumed.")

    def adopt(self, uri: str, db: str, dry_run: bool, **options: Any) -> None:
        """Take over the Celery scheduler's records. Safe to repeat."""
        from importer.delivery import adoption  # pymongo is slow to import.

        placing.folders_of(self.target)  # Only a target that takes files can adopt their records.
        adopted = adoption.adopt(uri, db, dry_run=dry_run, target=self.target.name)
        self._report(
            {
                "dryRun": dry_run,
                "processed": adopted.processed,
                "failed": adopted.failed,
                "known": adopted.known,
                "leftInProcessing": adopted.left_in_processing,
                "skipped": adopted.skipped,
            },
            f"{'Would adopt' if dry_run else 'Adopted'} {adopted.processed} processed and {adopted.failed} "
            f"failed or unfinished records; {adopted.known} were here already.",
            *(
                f"Left in processing, and sent again if pending: {name}"
                for name in adopted.left_in_processing
            ),
            *(f"Skipped {fault}." for fault in adopted.skipped),
        )

    def _tally(self, result: control.Retried, line: str) -> None:
        self._report(vars(result), line)
        if result.problems:
            raise CommandError("\n".join(map(printable, result.problems)))

    def _tell(self, outcome: Outcome) -> Outcome:
        self._report(vars(outcome), f"{outcome.filename}: {outcome.message}")
        return outcome

    def _report(self, data: object, *lines: str) -> None:
        if self.as_json:
            self.write_json(data)
        else:
            self.stdout.write("\n".join(map(printable, lines)))
        self.stdout.flush()


def _names_in(folder: Path) -> list[str]:
    try:
        return folders.names_in(folder)
    except OSError as error:
        raise Refused(f"{folder} cannot be read: {error.strerror}.") from None


def _silence_outcome_log() -> None:
    """The command prints each outcome and failure itself."""
    for name in ("importer.delivery.posting.sending", "scheduler.running"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
