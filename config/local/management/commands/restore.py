"""`jobmill restore`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from config.local import backups, servers, startup
from dashboard.api.cursors import end_all_cursors
from scheduler.process.console import JobmillCommand


class Command(JobmillCommand):
    help = "Replace the embedded database with a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--force", action="store_true", help="replace a database that holds data")

    def handle(self, file: Path, force: bool, **options: Any) -> None:
        backups.require_embedded()
        home = startup.home()
        try:
            backup = file.open("rb")
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        with backup, servers.home_lock(home):
            if home.up_pidfile.process():
                raise CommandError("Jobmill is running. Stop it with `jobmill down` first.")
            if not force and backups.holds_data():
                raise CommandError("The database holds data, which a restore erases. To go on, add --force.")
            backups.restore(backup)
            startup.migrate_if_behind()
            end_all_cursors()  # A reader's cursor may lie beyond what the backup holds.
        self.stdout.write(f"Restored {file}.")
