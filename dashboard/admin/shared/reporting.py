"""Says what an action or a form did: once to the user, and once in the log under Activity."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.contrib import messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import HttpRequest, HttpResponseBase
from django.utils.text import Truncator

from dashboard.admin.shared.cells import counted

MOST_PROBLEMS_TOLD = 5
LONGEST_SUBJECT = 200  # The size of Django's column.


@dataclass(frozen=True)
class Result:
    """What happened. `done` names only what really changed, so it is empty when nothing did.

    `response` takes the place of the message, as a download does. `undo` is the address of an action that
    takes back exactly this change, and becomes a button in the message.
    """

    done: str = ""
    warning: str = ""
    response: HttpResponseBase | None = None
    undo: str = ""


def or_warning(change: Callable[[], Result]) -> Result:
    """A change that is refused gives its reason as a warning."""
    try:
        return change()
    except ValidationError as error:
        return Result(warning=" ".join(error.messages))


def tally(verb: str, count: int, noun: str, otherwise: str, problems: Sequence[str] = ()) -> Result:
    """A result such as "Paused 3 feeds.", or the reason `otherwise` when the count is zero."""
    more = len(problems[MOST_PROBLEMS_TOLD:])
    warning = " ".join(problems[:MOST_PROBLEMS_TOLD]) + (f" And {more:,} more." if more else "")
    if not count:
        return Result(warning=warning or otherwise)
    return Result(f"{verb} {counted(count, noun)}.", warning)


def report(request: HttpRequest, model: type[Model], pk: object, subject: str, result: Result) -> None:
    """Log the result, and show it on the next page. `pk` is None unless one record is concerned."""
    if result.done:
        log(request, model, pk, subject, result.done)
    if not result.response:
        # Django drops an empty message. The template draws a message's tags as its Undo button.
        messages.success(request, result.done, extra_tags=result.undo)
        messages.warning(request, result.warning)


def log(request: HttpRequest, model: type[Model], pk: object, subject: str, done: str) -> None:
    """Add one row to Activity, however many records were changed."""
    LogEntry.objects.create(
        user_id=request.user.pk,  # type: ignore[misc]
        content_type=ContentType.objects.get_for_model(model),
        object_id=None if pk is None else str(pk),
        object_repr=Truncator(subject).chars(LONGEST_SUBJECT)[:LONGEST_SUBJECT],
        action_flag=CHANGE,
        change_message=done,
    )
