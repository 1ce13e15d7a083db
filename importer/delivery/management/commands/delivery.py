"""`jobmill delivery`."""

import logging
import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from importer.delivery import control, foreground, status
from importer.delivery.folder import folders, payloads
from importer.delivery.models import Status
from importer.delivery.pace import gate
from importer.delivery.posting import client
from importer.delivery.posting.sending import Outcome
from importer.http.secrets import redact_url
from scheduler.process.console import CommandGroup, add_json_flag
from scheduler.process.logs import printable


class Command(CommandGroup):
    help = "Send the JSON files of the pending folder to the API, and see how that stands."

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
        self.subcommand("pause", self.pause)
        self.subcommand("resume", self.resume)
        adopt = self.subcommand("adopt", self.adopt)
        adopt.add_argument("--from", dest="uri", required=True, metavar="URI", help="the old MongoDB")
        adopt.add_argument("--db", default="search-engine", metavar="NAME", help="(%(default)s)")
        adopt.add_argument("--dry-run", action="store_true", help="report, and store nothing")
        for parser in (show, run, send, check, retry, adopt):
            add_json_flag(parser)

    def handle(self, method: Callable[..., None], **options: Any) -> None:
        self.as_json = options.get("as_json", False)
        with suppress(OSError):  # A scan reports it.
            folders.create()
        try:
            method(**options)
        except control.Refused as refusal:
            raise CommandError(printable(str(refusal))) from None

    def show(self, **options: Any) -> None:
        """Show the ramp's day, the quota, the next send and when the backlog will be done."""
        now, counts = status.delivery_status(gate.clock()), status.counts()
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
            "API": redact_url(client.url()),
            **{f"{name.title()} folder": path for name, path in now.folders.items()},
        }
        lines = (f"{name:<17}{value}" for name, value in facts.items() if value is not None)
        self._report(now.as_json() | {"deliveries": counts}, *lines)

    def run(self, **options: Any) -> None:
        """Scan once, and send here the files that fall due within one scan interval."""
        _silence_outcome_log()
        totals = Counter(self._tell(outcome).status for outcome in foreground.run())
        if not self.as_json:
            now = status.delivery_status(gate.clock())
            summary = f"{totals[Status.PROCESSED]} processed, {totals[Status.FAILED]} failed, {now.pending} pending."
            due = now.next_send and f"Next send: {timezone.localtime(now.next_send):%Y-%m-%d %H:%M:%S}."
            self._report(
                None, " ".join(part for part in (summary, now.waiting, due) if isinstance(part, str))
            )

    def send(self, file: Path, force: bool, **options: Any) -> None:
        """Send one file now, even outside the window."""
        _silence_outcome_log()
        places = (Path.cwd() / file, settings.PENDING_DIR / file, settings.FAILED_DIR / file)
        path = next((place for place in places if os.path.lexists(place)), places[0])
        if self._tell(foreground.send(path, force=force)).status != Status.PROCESSED:
            raise CommandError("The file was not delivered.")

    def check_files(self, **options: Any) -> None:
        """Say whether the API is reachable and which pending files are invalid. Sends nothing."""
        fault, names = client.connection_fault(), _names_in(settings.PENDING_DIR)
        found = ((name, payloads.read(settings.PENDING_DIR / name)) for name in names)
        invalid = [{"filename": name, "reason": read.fault} for name, read in found if read and read.fault]
        api = redact_url(client.url())
        self._report(
            {
                "api": api,
                "reachable": not fault,
                "fault": fault or None,
                "pending": len(names),
                "invalid": invalid,
            },
            f"{api} is not reachable ({fault})." if fault else f"{api} is reachable.",
            *("{filename}: {reason}".format(**file) for file in invalid),
            f"{len(names)} pending, {len(invalid)} invalid.",
        )
        if fault or invalid:
            raise CommandError("The API is not reachable." if fault else "Some pending files are invalid.")

    def retry(self, files: list[Path], **options: Any) -> None:
        """Move failed files back to the pending folder."""
        retried = control.retry_files([file.name for file in files] or _names_in(settings.FAILED_DIR))
        self._report(vars(retried), f"Moved {retried.count} back to the pending folder.")
        if retried.problems:
            raise CommandError("\n".join(map(printable, retried.problems)))

    def reset(self, forget: bool, **options: Any) -> None:
        """Start the ramp again from its first day."""
        control.reset(forget=forget)
        self.stdout.write(f"The ramp is at day 1, and the history is {'forgotten' if forget else 'kept'}.")

    def pause(self, **options: Any) -> None:
        """Send no more files until resumed."""
        control.pause()
        self.stdout.write("Delivery is paused.")

    def resume(self, **options: Any) -> None:
        """Go on sending, and probe a blocked API at once."""
        control.resume()
        control.probe_now()
        self.stdout.write("Delivery is resumed.")

    def adopt(self, uri: str, db: str, dry_run: bool, **options: Any) -> None:
        """Take over the Celery scheduler's records. Safe to repeat."""
        from importer.delivery import adoption  # pymongo is slow to import.

        adopted = adoption.adopt(uri, db, dry_run=dry_run)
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
        raise control.Refused(f"{folder} cannot be read: {error.strerror}.") from None


def _silence_outcome_log() -> None:
    """The command prints each outcome and failure itself."""
    for name in ("importer.delivery.posting.sending", "scheduler.running"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
