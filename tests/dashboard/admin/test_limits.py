from datetime import timedelta

import pytest

from scheduler import control
from scheduler.models import Limit
from tests.dashboard.admin.conftest import Visitor

LIMITS = "/admin/scheduler/limit/"


def test_an_operator_adds_edits_and_removes_a_limit(db):
    operator = Visitor("Operator")
    operator.post(
        f"{LIMITS}add/",
        operator.form(f"{LIMITS}add/") | {"subject": "actor:echo", "rate": 5, "period": "00:01:00"},
    )
    limit = Limit.objects.get()
    assert "5 every minute" in operator.read(LIMITS)

    edit = f"{LIMITS}{limit.pk}/edit/"
    form = operator.form(edit)
    control.set_limit(actor="echo", rate=3, period=timedelta(seconds=10))  # While the form is open.
    operator.post(edit, form | {"concurrency": 2})
    assert Limit.objects.get().in_words == "2 at once and 3 every 10 seconds"

    assert operator.act("remove_limits", limit.pk).endswith("Removed 1 limit.")
    assert not Limit.objects.exists()


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"subject": "queue:default"}, "a concurrency, a rate or both"),
        ({"subject": "queue:default", "concurrency": 0}, "at least 1"),
        ({"subject": "actor:echo", "rate": 1}, "has a limit already"),
        ({"subject": "actor:nobody", "rate": 1}, "valid choice"),
    ],
)
def test_a_wrong_limit_is_refused(root, typed, reason):
    control.set_limit(actor="echo", concurrency=1)
    assert reason in root.post(f"{LIMITS}add/", root.form(f"{LIMITS}add/") | typed).content.decode()
    assert Limit.objects.get().in_words == "1 at once"


def test_an_edit_cannot_leave_a_limit_with_nothing_to_limit(root):
    edit = f"{LIMITS}{control.set_limit(actor='echo', concurrency=1).pk}/edit/"
    assert (
        "a concurrency, a rate or both"
        in root.post(edit, root.form(edit) | {"concurrency": ""}).content.decode()
    )
