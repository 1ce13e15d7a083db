"""A manifest's shared rules."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from importer.enrich import rules
from importer.enrich.models import Rule
from importer.manifest.errors import Mistake
from importer.manifest.files import Entry
from importer.manifest.sections.section import Section, settings_of


class RuleEntry(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    name: str
    drop: str = ""
    keep: str = ""
    feeds: list[str] | str = []


class Rules(Section[Rule]):
    key, noun = "rules", "rule"

    def stored(self) -> dict[str, Rule]:
        return {rule.name: rule for rule in Rule.objects.all()}

    def written(self, record: Rule) -> dict[str, Any]:
        feeds = {"feeds": list(record.feeds)} if record.feeds else {}
        return {"name": record.name, str(record.effect): record.where, **feeds}

    def put(self, entry: Entry, record: Rule | None) -> Rule:
        given = settings_of(RuleEntry, entry.settings)
        if bool(given.drop) == bool(given.keep):
            raise Mistake('A rule needs either "drop" or "keep".')
        rule = record or Rule()
        before = self.written(rule)
        rule.name, rule.where = given.name, given.drop or given.keep
        rule.effect = "drop" if given.drop else "keep"
        rule.feeds = [given.feeds] if isinstance(given.feeds, str) else given.feeds
        # A stored rule may name a feed that has been removed since, and its export must still apply.
        return rule if record and self.written(rule) == before else rules.save(rule)

    def remove(self, record: Rule) -> None:
        rules.remove(record)
