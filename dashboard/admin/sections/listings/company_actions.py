"""What can be done to a company, which is named by any of its spellings."""

from django.http import HttpRequest

from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.reporting import Result
from importer.enrich.companies import operations
from importer.enrich.followers import catch_up_for_request
from importer.enrich.models import Company

CHANGE = "enrich.change_company"
BLOCKING = "Its listings are withdrawn from every feed and reader at once, future ones too."
_BY_NAME = {"on_records": False, "needs_request": True}


def caught_up(result: Result) -> Result:
    """A company's change alters groups, which the page that follows should show."""
    catch_up_for_request()
    return result


def set_blocked(name: str, blocked: bool, request: HttpRequest) -> Result:
    count = operations.set_blocked(name, blocked, by=request.user.get_username())
    if count is None:
        return Result(
            warning=f"Nothing changed: {name} was {'blocked already' if blocked else 'not blocked'}."
        )
    if blocked:
        return Result(f"Blocked {name}, and withdrew {cells.counted(count, 'listing')}.")
    return Result(f"Unblocked {name}, and brought back {cells.counted(count, 'listing')}.")


@action(Company, "Block", "block", CHANGE, question=f"Block {{}}? {BLOCKING}", **_BY_NAME)
def block_company(name: str, request: HttpRequest) -> Result:
    return caught_up(set_blocked(name, True, request))


@action(Company, "Unblock", "undo", CHANGE, **_BY_NAME)
def unblock_company(name: str, request: HttpRequest) -> Result:
    return caught_up(set_blocked(name, False, request))


@action(Company, "Unmerge", "call_split", CHANGE, on_records=False)
def unmerge_company(name: str) -> Result:
    return caught_up(Result(f"{operations.separate(name)} is its own company again."))
