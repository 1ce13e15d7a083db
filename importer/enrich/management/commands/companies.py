"""`jobmill companies`."""

from collections.abc import Iterator
from typing import Any

from importer.enrich.companies import directory, operations
from importer.listings.followers.registry import catch_up_for_command
from scheduler.process.console import CommandGroup, add_json_flag, clear_errors, positive_int
from scheduler.process.logs import printable

_READ_AT_ONCE = 1_000


class Command(CommandGroup):
    help = "List, merge and block companies. Any spelling names its company."

    def add_subcommands(self) -> None:
        show = self.subcommand("list", self.show)
        show.add_argument("search", nargs="?", default="", metavar="NAME", help="a part of a name")
        show.add_argument("--blocked", action="store_true", help="only the blocked ones")
        show.add_argument("--limit", type=positive_int, metavar="N", help="only the N largest")
        add_json_flag(show)
        merge = self.subcommand("merge", self.merge)
        merge.add_argument("name", metavar="NAME", help="the company that keeps its name")
        merge.add_argument("others", nargs="+", metavar="OTHER")
        for method in (self.unmerge, self.block, self.unblock):
            self.subcommand(method.__name__, method).add_argument("names", nargs="+", metavar="NAME")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with clear_errors():
                super().handle(*args, **options)
        finally:
            if options["subcommand"] != "list":
                catch_up_for_command()

    def show(self, search: str, blocked: bool, limit: int | None, as_json: bool, **options: Any) -> None:
        """List the companies, those with the most open listings first."""
        companies = _profiles(directory.largest(search, blocked=blocked, limit=limit))
        if as_json:
            for company in companies:
                self.write_json(company.as_json())
            return
        rows = (
            (
                each.name,
                f"{each.open_listings:,}",
                each.blocked_at and "blocked",
                "; ".join(sorted(each.spellings)),
            )
            for each in companies
        )
        self.write_table(("NAME", "OPEN LISTINGS", "STATE", "SPELLINGS"), rows)

    def merge(self, name: str, others: list[str], **options: Any) -> None:
        """Make other companies a part of the first."""
        company = operations.merge(name, others)
        state = " It is blocked, since one of them was." if company.blocked_at else ""
        self._say(f"Merged into {company.name}. Open listings: {company.open_listings:,}.{state}")

    def unmerge(self, names: list[str], **options: Any) -> None:
        """Make merged companies their own again."""
        for name in names:
            company = operations.separate(name)
            self._say(
                f"{company.name} is its own company again." + " It stays blocked." * bool(company.blocked_at)
            )

    def block(self, names: list[str], **options: Any) -> None:
        """Withdraw companies' listings from every reader, future ones too."""
        for name in names:
            withdrawn, company = operations.set_blocked(name, True), directory.named(name)
            if withdrawn is None:
                self._say(f"{company.name} was blocked already.")
            elif company.spellings:
                self._say(f"Blocked {company.name}. Listings withdrawn: {withdrawn:,}.")
            else:
                self._say(f"Blocked {company.name}, which has no listing yet.{directory.did_you_mean(name)}")

    def unblock(self, names: list[str], **options: Any) -> None:
        """Bring companies' listings back."""
        for name in names:
            company, restored = directory.named(name), operations.set_blocked(name, False)
            if restored is None:
                self._say(f"{company.name} was not blocked.")
            else:
                self._say(f"Unblocked {company.name}. Listings brought back: {restored:,}.")

    def _say(self, sentence: str) -> None:
        self.stdout.write(printable(sentence))


def _profiles(keys: list[str]) -> Iterator[directory.Profile]:
    for start in range(0, len(keys), _READ_AT_ONCE):
        yield from directory.profiles(keys[start : start + _READ_AT_ONCE])
