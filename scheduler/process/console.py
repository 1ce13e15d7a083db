"""What Jobmill's commands share: subcommands, JSON lines and tables."""

import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from scheduler.process.logs import printable


def json_value(value: object) -> object:
    """A time as ISO 8601 in UTC, an amount as a number, and what else `json` does not know as text."""
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat().replace("+00:00", "Z")
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return value if isinstance(value, str | int | float | list | dict | None) else str(value)


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def add_json_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", dest="as_json", help="print JSON, one object a line")


@contextmanager
def clear_errors() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from None


class JobmillCommand(BaseCommand):
    requires_system_checks: list[str] = []  # They import the whole site, which doubles the start-up time.
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--version",
    }

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            # With this flag Django lets a CommandError out, so that every failure is worded alike.
            super().run_from_argv([*argv[:2], "--traceback", *argv[2:]])
        except CommandError as error:
            raise SystemExit(f"Error: {error}") from None

    def write_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, default=json_value))

    def write_facts(self, facts: Mapping[str, object]) -> None:
        width = max(map(len, facts)) + 3
        self.stdout.write("\n".join(f"{name + ':':<{width}}{_cell(fact)}" for name, fact in facts.items()))

    def write_table(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=None, pad_edge=False)
        for heading in headings:
            table.add_column(heading, overflow="fold")
        for row in rows:
            table.add_row(*(Text(_cell(value)) for value in row))
        console = Console(width=None if self.stdout.isatty() else 10_000, force_terminal=self.stdout.isatty())
        with console.capture() as capture:
            console.print(table)
        self.stdout.write("\n".join(line.rstrip() for line in capture.get().splitlines()))


class CommandGroup(JobmillCommand):
    """A command made of subcommands. Each is a method, whose docstring is its help."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        self._subcommands = parser.add_subparsers(dest="subcommand", required=True)
        self.add_subcommands()

    def add_subcommands(self) -> None:
        raise NotImplementedError

    def subcommand(self, name: str, method: Callable[..., None]) -> ArgumentParser:
        parser = self._subcommands.add_parser(name, help=method.__doc__, description=method.__doc__)
        parser.set_defaults(method=method)
        return parser

    def handle(self, method: Callable[..., None], **options: Any) -> None:
        method(**options)


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{timezone.localtime(value):%Y-%m-%d %H:%M:%S}"
    return "-" if value in (None, "") else printable(str(value))
