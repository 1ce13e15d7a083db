"""The one view behind every action's button: check the permission, ask if need be, run, and report."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from dashboard.admin.shared.actions import ACTIONS
from dashboard.admin.shared.confirming import Scope, must_ask, question_context
from dashboard.admin.shared.reporting import or_warning, report


@require_POST
def perform(
    request: HttpRequest,
    name: str,
    choose: Callable[..., QuerySet[Any]],
    site_context: Callable[[HttpRequest], dict[str, Any]] = lambda request: {},
) -> HttpResponseBase:
    """The site supplies `choose`, which gives the records that a request means, and what its frame shows."""
    if not (action := ACTIONS.get(name)):
        raise Http404
    if not request.user.has_perm(action.permission):
        raise PermissionDenied

    # The scope is read before the action runs, since the action may delete the records.
    chosen: QuerySet[Any] | str
    if action.on_records:
        chosen = choose(request, action.model)
        scope = Scope.of_records(action, chosen)
    else:
        chosen = request.POST.get("chosen", "")
        scope = Scope.of_name(chosen or action.label)

    if must_ask(request, action, scope):
        context = site_context(request) | question_context(request, action, scope)
        return TemplateResponse(request, "dashboard/confirm.html", context | {"back": way_back(request)})

    result = or_warning(lambda: action.run(chosen, request) if action.needs_request else action.run(chosen))
    report(request, action.model, scope.only_pk, str(scope), result)
    return result.response or redirect(way_back(request))


def way_back(request: HttpRequest) -> str:
    """The page on which the button was pressed, if that is a page of this site."""
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return back if is_ours else reverse("admin:index")
