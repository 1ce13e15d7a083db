"""Asks before an action changes several records, or does what cannot be undone. It says how many, and which."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from dashboard.admin.shared.actions import Action
from dashboard.admin.shared.cells import counted

MOST_NAMED = 8
# More records may match by the time that the user agrees. A busy list could never be confirmed if any
# growth were a reason to ask again.
TOLERATED_GROWTH = 1.1


@dataclass(frozen=True)
class Scope:
    """What an action is about to change."""

    count: int
    words: str  # Such as "3 feeds".
    names: list[str]  # Of the first few.
    only_pk: object = None  # Set when there is just one record.

    @classmethod
    def of_records(cls, action: Action, chosen: QuerySet[Any]) -> "Scope":
        records = chosen.filter(action.applies_to)
        first = list(records[:MOST_NAMED])
        count = len(first) if len(first) < MOST_NAMED else records.count()
        options = action.model._meta
        nouns = [action.noun] if action.noun else [options.verbose_name, options.verbose_name_plural]
        words = counted(count, *map(str, nouns))
        return cls(count, words, list(map(str, first)), first[0].pk if count == 1 else None)

    @classmethod
    def of_name(cls, name: str) -> "Scope":
        return cls(1, name, [name])

    @property
    def unnamed(self) -> int:
        return self.count - len(self.names)

    def __str__(self) -> str:
        names = ", ".join(self.names) + (", …" if self.unnamed else "")
        return names if self.count == 1 else f"{self.words}: {names}"


def must_ask(request: HttpRequest, action: Action, scope: Scope) -> bool:
    """The dashboard's buttons post `agreed`: the number of records that the user has said yes to so far.

    A program that posts without it has nobody to ask.
    """
    agreed = request.POST.get("agreed", "")
    if not (agreed.isdecimal() and action.changes):
        return False
    is_weighty = scope.count > 1 or bool(action.question)
    return is_weighty and scope.count > float(agreed) * TOLERATED_GROWTH


def question_context(request: HttpRequest, action: Action, scope: Scope) -> dict[str, Any]:
    """For confirm.html, whose form repeats the request with a new `agreed`."""
    verb, _, rest = action.label.partition(" ")
    question = action.question or f"{verb} {{}} {rest}".strip() + "?"
    heading, mark, consequence = question.partition("?")
    return {
        "title": action.label,
        "heading": heading.replace("{}", scope.words) + mark,
        "consequence": consequence,
        "action": action,
        "scope": scope,
        "has_grown": request.POST["agreed"] != "0",
        "repeated": [(name, value) for name in ("chosen", "every") for value in request.POST.getlist(name)],
    }
