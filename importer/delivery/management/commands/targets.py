"""`jobmill targets`."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from typing import Any

from django.core.management import CommandError

from importer.delivery import outbox, status
from importer.delivery.errors import Refused
from importer.delivery.models import Folders, Target
from importer.delivery.pace import gate, threads
from importer.delivery.posting import headers
from importer.delivery.status import DeliveryStatus
from importer.delivery.targets import operations, pace_text
from importer.delivery.targets.operations import Changes
from importer.feeds.management.options import parse_header
from scheduler.process.console import CommandGroup, add_json_flag
from scheduler.process.logs import printable


class Command(CommandGroup):
    help = "Manage the APIs that files and a channel's events are sent to."

    def add_subcommands(self) -> None:
        add = self.subcommand("add", self.add)
        add.add_argument("name")
        add.add_argument("url", help="the address that each request is posted to")
        add.add_argument("--from-now", action="store_true", help="push only what changes from now on")
        _add_options(add)
        edit = self.subcommand("edit", self.edit)
        edit.add_argument("name")
        edit.add_argument("--url")
        edit.add_argument(
            "--new-secret", action="store_true", help="replace the signing secret, and print it"
        )
        _add_options(edit)
        add_json_flag(self.subcommand("list", self.show))
        self.subcommand("remove", self.remove).add_argument("names", nargs="+", metavar="NAME")

    def handle(self, method: Callable[..., None], **options: Any) -> None:
        try:
            method(**options)
        except Refused as refusal:
            raise CommandError(printable(str(refusal))) from None

    def add(self, name: str, from_now: bool, **options: Any) -> None:
        """Add a target for files or, with --push, for a channel's listings. It has no warm-up unless given one."""
        target = operations.add(name, from_now=from_now, **_changes(options))
        self._report(target, "Added", is_secret_new=bool(target.secret and not options["secret"]), **options)
        if not threads.workers_threads():
            self.stderr.write(
                f"No worker is running. Use `jobmill up`, or `jobmill delivery run --target {name}`."
            )

    def edit(self, name: str, new_secret: bool, **options: Any) -> None:
        """Change a target, with effect from its next request. An option given as "" is cleared."""
        changes = _changes(options)
        if new_secret:
            changes["secret"] = headers.new_secret()
        if not changes:
            raise CommandError("Give an option that says what to change.")
        self._report(operations.edit(name, **changes), "Changed", is_secret_new=new_secret, **options)

    def show(self, as_json: bool, **options: Any) -> None:
        """List the targets, and how each one stands."""
        statuses = status.every_status(gate.clock())
        if as_json:
            for now in statuses:
                self.write_json(_as_json(now))
            return
        self.write_table(
            ("Name", "Address", "Sends", "Pending", "Sent today", "Failed", "State"),
            (
                (
                    now.target,
                    now.address,
                    f"channel {now.channel}" if now.channel else "files",
                    now.pending,
                    f"{now.sent} of {now.quota}" if now.quota else now.sent,
                    now.failed,
                    now.waiting or "Sending.",
                )
                for now in statuses
            ),
        )

    def remove(self, names: list[str], **options: Any) -> None:
        """Remove targets with their records. Their files stay, and a partner is told nothing."""
        for target in [Target.objects.named(name) for name in dict.fromkeys(names)]:
            unsent = outbox.load(target).count()
            operations.remove(name := target.name)
            self.stdout.write(f"Removed {name}." + (f" {unsent:,} had not been sent." if unsent else ""))

    def _report(
        self, target: Target, done: str, *, is_secret_new: bool, as_json: bool, **options: Any
    ) -> None:
        now = status.delivery_status(gate.clock(), target.name)
        if as_json:
            self.write_json(_as_json(now) | ({"secret": target.secret} if is_secret_new else {}))
            return
        assert now.pace
        self.stdout.write(f"{done} {target}.")
        self.write_facts(
            {
                "Address": now.address,
                **({"Channel": now.channel} if now.channel else {"Pending folder": now.folders["pending"]}),
                "Warm-up": pace_text.spell(now.pace)["warmup"],
                "Window": now.window,
                "Pending": now.pending,
                **({"Problem": now.waiting} if now.blocked else {}),
                **({"Signing secret": f"{target.secret} (shown only now)"} if is_secret_new else {}),
            }
        )


def _add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--header", action="append", metavar="'K: V'", help="a request header (repeatable)")
    parser.add_argument("--push", dest="channel", metavar="CHANNEL", help="send this channel's listings")
    parser.add_argument("--body", metavar="JMESPATH", help="shape the body of a push's events")
    parser.add_argument(
        "--secret", metavar="whsec_...", help="sign a push's events with this (default: a new one)"
    )
    for name, setting in pace_text.SETTINGS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", help=setting.expected)
    for name in Folders._fields:
        parser.add_argument(f"--{name}-dir", metavar="FOLDER", help=f"the folder of {name} files")
    parser.add_argument(
        "--any-409-delivered", action=BooleanOptionalAction, help="take every 409 as delivered"
    )
    parser.add_argument(
        "--quote-key", action=BooleanOptionalAction, help="send the Idempotency-Key in quotes"
    )
    add_json_flag(parser)


def _changes(options: dict[str, Any]) -> Changes:
    def given(names: Any, suffix: str = "") -> Any:
        return {name: options[name + suffix] for name in names if options[name + suffix] is not None}

    changes: Changes = given(("url", "channel", "body", "secret", "any_409_delivered", "quote_key"))
    if pace := given(pace_text.SETTINGS):
        changes["pace"] = pace
    if folders := given(Folders._fields, "_dir"):
        changes["folders"] = folders
    if options["header"] is not None:
        try:
            changes["headers"] = dict(map(parse_header, filter(None, options["header"])))
        except ValueError as error:
            raise Refused(str(error)) from None
    return changes


def _as_json(now: DeliveryStatus) -> dict[str, Any]:
    assert now.pace
    pace = {name.replace("_per_minute", "PerMinute"): value for name, value in now.pace.items()}
    return {"name": now.target, "url": now.address, "pace": pace} | now.as_json()
