"""Finding dead letters by their error."""

from uuid import uuid4

from lxml.html import fromstring

from scheduler.models import Task
from tests.dashboard.admin.records import dead_letter

TASKS = "/admin/scheduler/task/"


def groups(visitor, **query):
    return [group["tasks"] for group in visitor.get(f"{TASKS}dead-letters/", query).context["groups"]]


def test_errors_that_differ_only_by_an_id_are_one_group_with_one_button(operator):
    for text in (*(f"No order {n} for {uuid4()}" for n in (7, 81, 900)), "HTTP 404", "HTTP 500"):
        dead_letter(text)
    assert groups(operator) == [3, 1, 1]
    link = fromstring(operator.read(f"{TASKS}dead-letters/")).xpath("//h3/a/@href")[0]
    assert operator.act("discard_tasks", every=link.removeprefix(TASKS)) == "Discarded 3 tasks."


def test_errors_are_searched_and_retry_all_takes_only_what_was_found(operator):
    for text in ("Disk full", "No route to host"):
        dead_letter(text)
    assert [task.error for task in operator.get(TASKS, {"q": "disk"}).context["cl"].result_list] == [
        "Fail: Disk full"
    ]
    assert groups(operator, q="disk") == [1]
    page = fromstring(operator.read(f"{TASKS}dead-letters/", q="disk"))
    operator.post(page.xpath("//button[@title='Retry all']/@formaction")[0], {"every": "1"})
    assert Task.objects.get(state="FAILED").error == "Fail: No route to host"


def test_the_error_filter_goes_when_another_filter_changes(viewer):
    page = fromstring(viewer.read(TASKS, state="FAILED", error="abc"))
    assert not [link for link in page.xpath("//nav[@id='tabs']/a/@href") if "error" in link]
    assert not page.xpath("//input[@name='error']")
