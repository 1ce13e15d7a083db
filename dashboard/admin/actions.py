"""Every button that changes something. One view runs them all: by POST, with a permission, and logged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from dashboard.admin.cells import counted

MOST_LOGGED_SINGLY = 100
MOST_PROBLEMS_TOLD = 5


@dataclass(frozen=True)
class Result:
    """What the user is told. With a warning alone, nothing was changed."""

    done: str = ""
    warning: str = ""
    response: HttpResponseBase | None = None


@dataclass(frozen=True)
class Action:
    """`run` takes the chosen records or, with `on_records` off, the name that its button carries."""

    run: Callable[[Any], Result]
    model: type[Model]
    label: str
    icon: str
    permission: str
    offered_for: Callable[[Any], object] = lambda record: True
    question: str = ""
    on_records: bool = True

    @property
    def name(self) -> str:
        return self.run.__name__


ACTIONS: dict[str, Action] = {}


def action(*details: Any, **options: Any) -> Callable[[Callable[[Any], Result]], Action]:
    def register(run: Callable[[Any], Result]) -> Action:
        return ACTIONS.setdefault(run.__name__, Action(run, *details, **options))

    return register


def tally(verb: str, count: int, noun: str, otherwise: str, problems: Sequence[str] = ()) -> Result:
    more = len(problems[MOST_PROBLEMS_TOLD:])
    warning = " ".join(problems[:MOST_PROBLEMS_TOLD]) + (f" And {more:,} more." if more else "")
    return (
        Result(f"{verb} {counted(count, noun)}.", warning) if count else Result(warning=warning or otherwise)
    )


@require_POST
def perform(request: HttpRequest, name: str, choose: Callable[..., QuerySet[Any]]) -> HttpResponseBase:
    if not (wanted := ACTIONS.get(name)):
        raise Http404
    if not request.user.has_perm(wanted.permission):
        raise PermissionDenied
    if wanted.on_records:
        records = choose(request, wanted.model)
        subjects = _subjects(wanted, records)  # First, since the action may delete them.
        result = wanted.run(records)
    else:
        target = request.POST.get("chosen", "")
        subjects, result = [(None, target or wanted.label)], wanted.run(target)
    if result.done:
        _log(request, wanted.model, subjects, result.done)
    if result.response:
        return result.response
    messages.success(request, result.done)
    messages.warning(request, result.warning)
    back = request.POST.get("next", "")
    return redirect(
        back if back[:1] == "/" and url_has_allowed_host_and_scheme(back, None) else "admin:index"
    )


def log(request: HttpRequest, model: type[Model], pk: object, subject: str, done: str) -> None:
    """For the pages that act through a form of their own."""
    _log(request, model, [(pk, subject)], done)


def _subjects(wanted: Action, records: QuerySet[Any]) -> list[tuple[object, str]]:
    first = list(records[: MOST_LOGGED_SINGLY + 1])
    if len(first) > MOST_LOGGED_SINGLY or not (offered := list(filter(wanted.offered_for, first))):
        return [(None, str(wanted.model._meta.verbose_name_plural).capitalize())]
    return [(record.pk, str(record)) for record in offered]


def _log(request: HttpRequest, model: type[Model], subjects: list[tuple[object, str]], done: str) -> None:
    shared = {"user_id": request.user.pk, "content_type": ContentType.objects.get_for_model(model)}
    LogEntry.objects.bulk_create(
        LogEntry(
            **shared,
            object_id=None if pk is None else str(pk),
            object_repr=subject[:200],
            action_flag=CHANGE,
            change_message=done,
        )
        for pk, subject in subjects
    )
