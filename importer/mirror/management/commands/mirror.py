"""`jobmill mirror`."""

from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone
from pymongo.errors import PyMongoError

from importer.mirror import backlog
from importer.mirror.connection import failure
from importer.mirror.sharding import shard
from importer.mirror.status import mirror_status
from importer.mirror.sync import MirrorError, sync
from importer.mirror.verify import differences
from scheduler.process.console import CommandGroup, add_json_flag
from scheduler.process.logs import printable

MOST_DIFFERENCES_SHOWN = 20


class Command(CommandGroup):
    help = "Look after the copies in MongoDB."

    def add_subcommands(self) -> None:
        for method in (self.sync, self.verify, self.rebuild):
            add_json_flag(self.subcommand(method.__name__, method))
        parser = self.subcommand("shard", self.shard)
        parser.add_argument(
            "--dry-run", action="store_true", help="say what would be done, and change nothing"
        )
        add_json_flag(parser)

    def handle(self, *arguments: Any, **options: Any) -> None:
        if not settings.MONGODB_URI:
            raise CommandError("The mirror is off. Set MONGODB_URI to turn it on.")
        try:
            super().handle(*arguments, **options)
        except MirrorError as error:
            raise CommandError(str(error)) from None
        except PyMongoError as error:
            raise CommandError(failure(error)) from None

    def sync(self, as_json: bool, **options: Any) -> None:
        """Copy what is due now, and try rejected documents again."""
        backlog.retry_rejected(before=timezone.now())
        copied = sum(sync())
        status = mirror_status()
        if as_json:
            self.write_json({"copied": copied} | status.as_json())
        else:
            self.stdout.write(f"Changes copied: {copied:,}.")
            if settings.EMBEDDED_MONGODB:
                self.stdout.write(f"Read them at {settings.MONGODB_URI}/{settings.MONGODB_DB}")
            for rejection in status.rejections:
                self.stdout.write(printable(f"{rejection.collection} {rejection.key}: {rejection.reason}"))
        if status.rejected:
            raise CommandError(f"Documents that MongoDB rejected: {status.rejected:,}.")

    def verify(self, as_json: bool, **options: Any) -> None:
        """Compare every document with PostgreSQL, and fail if any differs."""
        count = 0
        for count, difference in enumerate(differences(), 1):
            if as_json:
                self.write_json(difference._asdict())
            elif count <= MOST_DIFFERENCES_SHOWN:
                self.stdout.write(printable(" ".join(difference)))
        if count:
            remedy = "`jobmill mirror rebuild` repairs them."
            if due := mirror_status().due:
                remedy = f"Changes still due: {due:,}. `jobmill mirror sync` copies them."
            raise CommandError(f"Documents that differ: {count:,}. {remedy}")
        if not as_json:
            self.stdout.write("MongoDB matches PostgreSQL.")

    def rebuild(self, **options: Any) -> None:
        """Write every document again, remove those of Jobmill's that are left over, and restore the indexes."""
        backlog.start_over()
        self.sync(**options)

    def shard(self, dry_run: bool, as_json: bool, **options: Any) -> None:
        """Shard the collection `jobs` by source, and show how many documents each shard holds."""
        key, was_sharded, documents = shard(dry_run=dry_run)
        if as_json:
            changed = not (was_sharded or dry_run)
            self.write_json(
                {"sharded": was_sharded or changed, "changed": changed, "key": key, "documents": documents}
            )
            return
        state = "is already" if was_sharded else "would be" if dry_run else "is now"
        self.stdout.write(f"The collection jobs {state} sharded by {' and '.join(key)}.")
        self.write_table(("Shard", "Documents"), ((name, f"{count:,}") for name, count in documents.items()))
