import pytest

from scheduler.models import Task
from scheduler.store.dead_letters import ERROR_KIND
from tests.actors import echo


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        ("KeyError: 'order-1234'", "KeyError: 'order-#'"),
        ("No row 3f2b8c1e-aaaa-4bbb-8ccc-1234567890ab in 2.5 s", "No row # in # s"),
        ("<Cart object at 0x7f3a9c> has no user_77", "<Cart object at #> has no user_#"),
        ("Document 65a1f0c2e4b0a1b2c3d4e5f6 is a dead face", "Document # is a dead face"),
        ("HTTP 404 for job 404", "HTTP 404 for job #"),
        ("The server answered 500.", "The server answered 500."),
        ("HTTPError: 503 Server Error: /jobs/9", "HTTPError: 503 Server Error: /jobs/#"),
    ],
)
def test_errors_lose_their_ids_and_keep_their_cause(db, error, kind):
    echo.send()
    Task.objects.update(error=error)
    assert Task.objects.values_list(ERROR_KIND, flat=True).get() == kind
