"""`jobmill rules`."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from importer.enrich import rule_effects, rules
from importer.enrich.models import Rule
from importer.listings.followers.registry import catch_up_for_command
from importer.listings.models import Listing
from importer.search.errors import SelectionError, quoted, suggestion
from scheduler.process.console import CommandGroup, add_json_flag
from scheduler.process.logs import printable


class Command(CommandGroup):
    help = "Manage the shared rules, which keep stored listings from readers."

    def add_subcommands(self) -> None:
        add = self.subcommand("add", self.add)
        add.add_argument("name", metavar="NAME")
        effect = add.add_mutually_exclusive_group(required=True)
        effect.add_argument("--drop", metavar="WHERE", help="drop the listings that match, such as age:>90d")
        effect.add_argument("--keep", metavar="WHERE", help="drop the listings that do not match")
        add.add_argument(
            "--feed", action="extend", nargs="+", dest="feeds", metavar="NAME", help="act only on these feeds"
        )
        show, remove = self.subcommand("list", self.show), self.subcommand("remove", self.remove)
        remove.add_argument("names", nargs="+", metavar="NAME")
        for parser in (add, remove):
            parser.add_argument(
                "--dry-run", action="store_true", help="show the count and examples, and change nothing"
            )
        for parser in (add, show, remove):
            add_json_flag(parser)

    def add(
        self, name: str, drop: str | None, keep: str | None, feeds: list[str] | None, **options: Any
    ) -> None:
        """Add a rule. It acts on the stored listings at once, and on all that come later."""
        effect = Rule.Effect.KEEP if drop is None else Rule.Effect.DROP
        rule = Rule(name=name, effect=effect.value, where=drop or keep or "", feeds=feeds or [])
        try:
            rules.check(rule)
        except ValidationError as error:
            if isinstance(mistake := error.__cause__, SelectionError):
                raise CommandError(mistake.pointing_into(rule.where)) from None
            raise CommandError(printable(" ".join(error.messages))) from None
        if options["dry_run"]:
            trial = rule_effects.trial(rule)
            sentence = f"{rule.name} would drop {trial.dropped} of {trial.active:,} active listings."
            self._report(
                sentence, {"name": rule.name, "dropped": trial.dropped.count}, trial.examples, **options
            )
            return
        rules.save(rule)
        catch_up_for_command()
        dropped = rule_effects.dropped_by(rule).count()
        self._report(
            f"Added {rule.name}. Listings dropped: {dropped:,}.",
            rule.as_json() | {"dropped": dropped},
            [],
            **options,
        )

    def show(self, as_json: bool, **options: Any) -> None:
        """List the rules, and how many open listings each drops."""
        counted = rule_effects.dropped_counts(list(Rule.objects.all())).items()
        if as_json:
            for rule, dropped in counted:
                self.write_json(rule.as_json() | {"dropped": dropped})
            return
        rows = (
            (
                rule.name,
                rule.effect,
                "invalid" if dropped is None else f"{dropped:,}",
                ", ".join(rule.feeds) or "all",
                rule.where,
            )
            for rule, dropped in counted
        )
        self.write_table(("NAME", "EFFECT", "DROPPED", "FEEDS", "WHERE"), rows)

    def remove(self, names: list[str], **options: Any) -> None:
        """Remove rules, and bring back the listings that nothing else withholds."""
        known = {rule.name: rule for rule in Rule.objects.all()}
        for name in set(names) - known.keys():
            raise CommandError(printable(f"There is no rule named {quoted(name)}.{suggestion(name, known)}"))
        removed = [known[name] for name in dict.fromkeys(names)]
        freed = rule_effects.freed_without(removed)
        count, named = freed.count(), ", ".join(map(str, removed))
        if options["dry_run"]:
            sentence = f"Without {named}, listings that would come back: {count:,}."
            self._report(
                sentence, {"names": names, "restored": count}, list(freed[: rule_effects.EXAMPLES]), **options
            )
            return
        for rule in removed:
            rules.remove(rule)
        catch_up_for_command()
        self._report(
            f"Removed {named}. Listings brought back: {count:,}.",
            {"names": names, "restored": count},
            [],
            **options,
        )

    def _report(self, sentence: str, facts: dict[str, Any], examples: list[Listing], **options: Any) -> None:
        shown = [
            {name: getattr(each, name) for name in ("title", "company", "location", "source")}
            for each in examples
        ]
        if options["as_json"]:
            self.write_json(facts | ({"examples": shown} if options["dry_run"] else {}))
            return
        self.stdout.write(sentence)
        if shown:
            self.write_table(
                ("TITLE", "COMPANY", "LOCATION", "FEED"), (list(each.values()) for each in shown)
            )
