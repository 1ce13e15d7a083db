"""Shared rules, which keep stored listings from readers."""

from datetime import datetime
from typing import Any, Self

from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from ninja import Router
from ninja.errors import HttpError
from pydantic import Field, model_validator

from dashboard.api import schemas
from dashboard.api.access import requires
from dashboard.api.answers import success
from importer.enrich import rule_effects, rules
from importer.enrich.followers import catch_up_for_request
from importer.enrich.models import Rule
from importer.search.results.time_limit import time_limit

router = Router(tags=["Rules"], by_alias=True, auth=requires("enrich.view_rule"))


class RuleTerms(schemas.Shape):
    drop: str | None = Field(None, description="A `where` text. Give either this or `keep`.")
    keep: str | None = Field(None, description="The listings that do not match it are dropped.")
    feeds: list[str] = Field([], description="With none, the rule is for all feeds.")

    @model_validator(mode="after")
    def _has_one_effect(self) -> Self:
        if (self.drop is None) == (self.keep is None):
            raise ValueError("Give either drop or keep")
        return self

    def put_into(self, rule: Rule) -> Rule:
        rule.effect = (Rule.Effect.KEEP if self.drop is None else Rule.Effect.DROP).value
        rule.where, rule.feeds = self.drop or self.keep or "", self.feeds
        return rule


class StoredRule(schemas.Shape):
    name: str
    drop: str | None = None
    keep: str | None = None
    feeds: list[str]
    created_at: datetime
    dropped: int | None = Field(description="The open listings that it withholds. Null if it is invalid.")


class RuleTrial(schemas.Shape):
    dropped: int
    is_exact: bool
    active: int
    examples: list[schemas.Listing]


class RuleRemoval(schemas.Shape):
    name: str
    restored: int = Field(description="The listings that come back.")


@router.get("/rules", response=schemas.answers(list[StoredRule]))
def list_rules(request: HttpRequest) -> HttpResponse:
    """The shared rules, by name."""
    return success(_shown(list(Rule.objects.all())))


@router.post("/rule-trials", response=schemas.answers(RuleTrial))
def try_rule(request: HttpRequest, terms: RuleTerms) -> HttpResponse:
    """A dry run: how many of the active listings a rule would drop, and the newest of them."""
    rule = terms.put_into(Rule())
    rules.check(rule, with_name=False)
    with time_limit():
        dropped, active, examples = rule_effects.trial(rule)
    shown = [listing.as_json(private=True) for listing in examples]
    return success(
        {"dropped": dropped.count, "isExact": dropped.is_exact, "active": active, "examples": shown}
    )


@router.put(
    "/rules/{name}",
    response=schemas.answers(StoredRule) | schemas.answers(StoredRule, 202) | {409: schemas.Failure},
    auth=requires("enrich.change_rule"),
)
def set_rule(request: HttpRequest, name: str, terms: RuleTerms) -> HttpResponse:
    """Add a rule, or replace the one with this name. With 202, a worker has yet to reach some listings."""
    rule = terms.put_into(_named(name) or Rule(name=name))
    try:
        rules.save(rule)
    except IntegrityError:
        raise HttpError(409, "Another request has just added a rule with this name") from None
    status = 200 if catch_up_for_request() else 202
    return success(_shown([rule])[0], status)


@router.delete(
    "/rules/{name}",
    response=schemas.answers(RuleRemoval) | schemas.answers(RuleRemoval, 202),
    auth=requires("enrich.delete_rule"),
)
def remove_rule(request: HttpRequest, name: str) -> HttpResponse:
    """Remove a rule, and bring back the listings that nothing else withholds."""
    if not (rule := _named(name)):
        raise HttpError(404, "No rule has this name")
    restored = rule_effects.freed_without([rule]).count()
    rules.remove(rule)
    return success({"name": name, "restored": restored}, 200 if catch_up_for_request() else 202)


def _named(name: str) -> Rule | None:
    return Rule.objects.filter(name=name).first() if name.isprintable() else None


def _shown(stored: list[Rule]) -> list[dict[str, Any]]:
    return [
        rule.as_json() | {"dropped": count} for rule, count in rule_effects.dropped_counts(stored).items()
    ]
