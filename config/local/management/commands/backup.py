"""`jobmill backup`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from config.local import backups
from scheduler.process.console import JobmillCommand


class Command(JobmillCommand):
    help = "Write the embedded database to a file. Jobmill may run meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        backups.require_embedded()
        if file.exists() and not file.is_file():
            raise CommandError(f"{file} is not a file. Give the name of the backup to write.")
        try:
            backups.dump(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file} ({file.stat().st_size:,} bytes).")
