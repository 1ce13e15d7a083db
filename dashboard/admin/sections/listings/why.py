"""Why is this job not here?"""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse

from dashboard.admin.shared import cells
from dashboard.admin.shared.pages import Page
from importer.enrich.why.answer import answer
from importer.enrich.why.finding import Reason
from importer.search.errors import SelectionError
from importer.search.results.time_limit import time_limit

_SUBJECTS = {
    "duplicate": ("The leader", "feeds_listing"),
    "blocked": ("The company", "enrich_company"),
    "dropped": ("The rule", "enrich_rule"),
    "closed": ("The feed", "feeds_feed"),
    "filtered": ("The feed", "feeds_feed"),
    "failed": ("The import", "feeds_importlog"),
}


def with_links(reasons: Iterable[Reason]) -> list[tuple[Reason, str]]:
    """Each reason, and a link to the page on which it can be changed."""

    def link(reason: Reason) -> str:
        text, model = _SUBJECTS[reason.outcome]
        return cells.link(text, f"{model}_change", reason.subject)

    return [(reason, "" if reason.subject is None else link(reason)) for reason in reasons]


class WhyPage(Page):
    title, icon = "Why not here?", "help"

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("feeds.view_listing")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        question = request.GET.get("q", "").strip()
        context = _answered(question) if question else {}
        return self.render(request, "dashboard/listings/why.html", self.title, question=question, **context)


def _answered(question: str) -> dict[str, Any]:
    try:
        with time_limit():
            given = answer(question)
    except ValidationError as error:
        return {"mistake": " ".join(error.messages)}
    except SelectionError as error:
        return {"mistake": error}
    return {"answer": given, "findings": [(each, with_links(each.reasons)) for each in given.findings]}
