"""Dead letters, grouped by the kind of their error: its text without the ids and numbers that vary."""

from typing import Any

from django.db.models import Count, Max, QuerySet
from django.db.models.functions import MD5

from dashboard.admin.shared.filters import Filter
from scheduler.models import Task
from scheduler.store.dead_letters import ERROR_KIND
from scheduler.store.states import State

GROUPED_DEAD_LETTERS = 10_000
MOST_GROUPS = 50


class ErrorFilter(Filter):
    parameter_name, title, drawn_as = "error", "One kind of error", "tag"

    def narrow(self, records: QuerySet[Task], value: str) -> QuerySet[Task]:
        if not value:
            return records
        return records.alias(digest=MD5(ERROR_KIND)).filter(state=State.FAILED, digest=value)


def largest_groups(dead_letters: QuerySet[Task]) -> list[Any]:
    """Among the newest. Each has an example of its error, and says how many different texts it holds."""
    newest = dead_letters.order_by("-run_at").values("pk")[:GROUPED_DEAD_LETTERS]
    groups = Task.objects.filter(pk__in=newest).values("actor", digest=MD5(ERROR_KIND))
    described = groups.annotate(
        tasks=Count("*"), latest=Max("finished_at"), example=Max("error"), texts=Count("error", distinct=True)
    )
    return list(described.order_by("-tasks", "-latest")[:MOST_GROUPS])
