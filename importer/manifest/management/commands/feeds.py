"""`jobmill feeds`, with `export` and `apply`. Those reach rules and channels, which lie above the feeds app."""

import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError

from importer.feeds.management.commands import feeds
from importer.listings.followers.registry import catch_up_for_command
from importer.manifest.errors import Mistake
from scheduler.process.console import add_json_flag
from scheduler.process.logs import printable

if TYPE_CHECKING:
    from importer.manifest.applying import Change
    from importer.manifest.files import Manifest

MISTAKES_SHOWN = 50
DONE = {"add": "added", "change": "changed", "remove": "removed"}


class Command(feeds.Command):
    def add_subcommands(self) -> None:
        super().add_subcommands()
        export = self.subcommand("export", self.export)
        export.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard output")
        apply = self.subcommand("apply", self.apply)
        apply.add_argument(
            "file", metavar="FILE", help="YAML, OPML or one address a line; - is standard input"
        )
        apply.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
        apply.add_argument("--prune", action="store_true", help="also remove what the file does not list")
        add_json_flag(apply)

    def export(self, file: str, **options: Any) -> None:
        """Write the feeds, shared rules and channels as YAML, with no secret in it."""
        from importer.manifest.applying import export

        text = export()
        if file == "-":
            self.stdout.write(text)
            return
        try:
            Path(file).write_text(text, encoding="utf-8")
        except OSError as error:
            raise CommandError(f"{file} cannot be written: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}.")

    def apply(self, file: str, dry_run: bool, prune: bool, as_json: bool, **options: Any) -> None:
        """Make the feeds, shared rules and channels match a file, all or nothing."""
        from importer.manifest.applying import apply

        try:
            changes = apply(_read(file), prune=prune, dry_run=dry_run)
        except Mistake as error:
            shown, more = error.sentences[:MISTAKES_SHOWN], len(error.sentences[MISTAKES_SHOWN:])
            lines = ["Nothing was changed.", *shown, *([f"And {more:,} more."] if more else [])]
            raise CommandError("\n".join(map(printable, lines))) from None
        for change in changes:
            if as_json:
                self.write_json(asdict(change) | {"dryRun": dry_run})
            elif change.action != "keep":
                self.stdout.write(printable(_line(change, dry_run)))
        (self._remark if as_json else self.stdout.write)(_summary(changes, dry_run))
        if not dry_run and any(change.action != "keep" for change in changes):
            catch_up_for_command()
            self._warn_without_worker()


def _read(file: str) -> "Manifest":
    from importer.manifest.files import read_manifest

    if file == "-":
        return read_manifest(sys.stdin.buffer, Path.cwd())
    if "://" in file:
        raise CommandError("`feeds apply` reads a file. `jobmill feeds add ADDRESS` adds one address.")
    path = Path(file).expanduser().absolute()
    try:
        with path.open("rb") as content:
            return read_manifest(content, path.parent)
    except OSError as error:
        raise CommandError(f"{file} cannot be read: {error.strerror}.") from None


def _line(change: "Change", dry_run: bool) -> str:
    verb = f"Would {change.action}" if dry_run else DONE[change.action].capitalize()
    details = ", ".join(change.settings) or change.remark
    return f"{verb} {change.kind} {change.name}" + (details and f": {details}")


def _summary(changes: list["Change"], dry_run: bool) -> str:
    counts = Counter[str](change.action for change in changes)
    parts = [f"{counts[action]:,} {f'to {action}' if dry_run else done}" for action, done in DONE.items()]
    ending = " This was a dry run, so nothing was changed." if dry_run else ""
    return f"{', '.join(parts)}, {counts['keep']:,} unchanged.{ending}"
