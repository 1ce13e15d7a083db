"""`jobmill channels`."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import transaction

from importer.publish.channels import links, operations
from importer.publish.channels.models import Channel
from importer.publish.channels.operations import Settings
from importer.publish.files.catalogue import file_names, path_of
from importer.search.errors import SelectionError
from scheduler.process.console import CommandGroup, add_json_flag, positive_int
from scheduler.process.logs import printable


class Command(CommandGroup):
    help = "Manage channels: named selections of listings, which are served as feeds and pushed to targets."

    def add_subcommands(self) -> None:
        _add_options(self.subcommand("add", self.add))
        _add_options(edit := self.subcommand("edit", self.edit))
        edit.add_argument("--new-secret", action="store_true", help="replace the secret in its addresses")
        show = self.subcommand("list", self.show)
        show.add_argument("names", nargs="*", metavar="NAME", help="show these in full, with their addresses")
        add_json_flag(show)
        self.subcommand("remove", self.remove).add_argument("names", nargs="+", metavar="NAME")

    def handle(self, method: Callable[..., None], **options: Any) -> None:
        try:
            method(**options)
        except ValidationError as error:
            if isinstance(error.__cause__, SelectionError) and options.get("where"):
                raise CommandError(error.__cause__.pointing_into(options["where"])) from None
            raise CommandError(printable(" ".join(error.messages))) from None

    def add(self, name: str, as_json: bool, **options: Any) -> None:
        """Add a channel. It is private unless you give --public."""
        self._report(operations.add(name, **_settings(options)), f"Added {name}.", as_json)

    def edit(self, name: str, new_secret: bool, as_json: bool, **options: Any) -> None:
        """Change a channel. An option given as "" is cleared."""
        if not ((settings := _settings(options)) or new_secret):
            raise CommandError("Give an option that says what to change.")
        before = operations.named(name).as_json()
        with transaction.atomic():
            channel = operations.edit(name, **settings)
            if new_secret:
                channel = operations.replace_secret(name)
        is_changed = new_secret or channel.as_json() != before
        self._report(channel, f"Changed {name}." if is_changed else f"{name} was like that already.", as_json)

    def show(self, names: list[str], as_json: bool, **options: Any) -> None:
        """List the channels. A private one's secret is shown only if you name the channel."""
        if names:
            for channel in [operations.named(name) for name in names]:
                self._report(channel, channel.name, as_json)
        elif as_json:
            for channel in Channel.objects.all():
                self.write_json(_as_json(channel, with_secret=False))
        elif channels := list(Channel.objects.all()):
            rows = ((each.name, _access(each), _count(each), each.where) for each in channels)
            self.write_table(("Name", "Access", "Listings", "Where"), rows)
        else:
            self.stdout.write("There are no channels. Add one with `jobmill channels add NAME --where ...`.")

    def remove(self, names: list[str], **options: Any) -> None:
        """Remove channels. Their addresses stop working, and no listing is touched."""
        with transaction.atomic():
            for channel in [operations.named(name) for name in dict.fromkeys(names)]:
                operations.remove(channel.name)
        self.stdout.write(f"Removed {', '.join(dict.fromkeys(names))}.")

    def _report(self, channel: Channel, heading: str, as_json: bool) -> None:
        facts = _as_json(channel, with_secret=not channel.public)
        if as_json:
            self.write_json(facts)
            return
        self.stdout.write(heading)
        optional = {
            "Title": channel.title,
            "Page template": channel.page_template,
            "Tracking": ", ".join(f"{name}={value}" for name, value in channel.tracking.items()),
            "Left out": facts["listings"] is not None and _left_out(channel),
        }
        self.write_facts(
            {
                "Access": _access(channel),
                "Where": channel.where or "every active listing",
                "Listings": _count(channel) if facts["listings"] is None else f"{facts['listings']:,}",
                **{label: fact for label, fact in optional.items() if fact},
                **facts["addresses"],
            }
        )


def _add_options(parser: ArgumentParser) -> None:
    parser.add_argument("name")
    parser.add_argument("--where", help="which listings it holds, such as 'title:python AND country:CA'")
    access = parser.add_mutually_exclusive_group()
    access.add_argument("--public", action=BooleanOptionalAction, help="let anyone read it")
    access.add_argument("--private", dest="public", action="store_false", default=None, help="as --no-public")
    parser.add_argument("--title", help="what readers call it (default: its name)")
    parser.add_argument(
        "--page-template", metavar="URL", help="a listing's page, such as https://board.example/jobs/{id}"
    )
    parser.add_argument(
        "--tracking", action="append", metavar="NAME=VALUE", help="a parameter to add to links (repeatable)"
    )
    parser.add_argument(
        "--newest", type=positive_int, metavar="N", help="how many listings rss.xml and feed.json hold (100)"
    )
    add_json_flag(parser)


def _settings(options: dict[str, Any]) -> Settings:
    given: Any = {name: options[name] for name in Settings.__annotations__ if options[name] is not None}
    if "tracking" in given:
        try:
            given["tracking"] = links.read_tracking(given["tracking"])
        except ValueError as error:
            raise ValidationError(str(error)) from None
    return cast(Settings, given)


def _access(channel: Channel) -> str:
    return "public" if channel.public else "private"


def _count(channel: Channel) -> str:
    """A `where` that was right when it was saved can go wrong, as when its currency loses its rate."""
    try:
        return f"{channel.listings().count():,}"
    except SelectionError as error:
        return str(error)


def _left_out(channel: Channel) -> str:
    count = channel.left_to_other_leaders()
    return f"{count:,} where only a duplicate matches, and not the listing that leads it" if count else ""


def _as_json(channel: Channel, *, with_secret: bool) -> dict[str, Any]:
    try:
        count = channel.listings().count()
    except SelectionError:
        count = None
    addresses = {name: path_of(channel, name, with_secret=with_secret) for name in file_names(channel)}
    secret = {"secret": channel.secret} if with_secret else {}
    return channel.as_json() | {"listings": count, "addresses": addresses} | secret
