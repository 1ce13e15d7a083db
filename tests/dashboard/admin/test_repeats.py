"""A form that is sent twice."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest
from django.db import connection
from django.db.models.functions import Now
from django.test import Client

from dashboard.api.models import Token
from dashboard.models import Submission
from scheduler.models import PausedQueue, Schedule, Task
from tests.dashboard.admin.conftest import Visitor
from tests.dashboard.admin.records import rss
from tests.feedserver import Reply


def token_of(html):
    return {"csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', html)[1]}


@pytest.mark.parametrize("first_answer_arrives", [True, False])
def test_a_double_click_runs_a_schedule_once_and_says_so_once(operator, first_answer_arrives):
    schedule = Schedule.objects.create(name="report", actor="echo", cron="0 9 1 1 *")
    click = token_of(operator.read("/admin/")) | {"chosen": schedule.pk}
    operator.post("/admin/do/run_schedules/", click)
    if not first_answer_arrives:
        del operator.cookies["messages"]
    assert operator.post("/admin/do/run_schedules/", click, follow=True).text.count("Sent 1 task.") == 1
    assert Task.objects.count() == 1

    operator.post("/admin/do/run_schedules/", click | token_of(operator.read("/admin/")))
    assert Task.objects.count() == 2


def test_a_double_click_shows_the_secret_of_the_one_token_and_stores_it_nowhere(root):
    url = "/admin/api/token/add/"
    form = root.form(url) | {"name": "website"}
    secret = root.post(url, form).context["secret"]
    assert secret in root.post(url, form).text
    assert Token.objects.count() == 1
    assert secret.encode() not in bytes(Submission.objects.get().answer)

    Submission.objects.update(expires_at=Now())
    assert "Another token has this name" in root.post(url, form).text


def test_another_button_of_the_same_page_is_no_repeat(operator):
    click = token_of(operator.read("/admin/")) | {"chosen": "imports"}
    for name in ("pause_queue", "resume_queue", "pause_queue"):
        operator.post(f"/admin/do/{name}/", click)
    assert PausedQueue.objects.exists()


def test_a_repeat_waits_for_the_answer_to_the_first(transactional_db, server):
    root, url = Visitor("Root"), "/admin/feeds/feed/add/"
    form = root.form(url) | {"url": server.serve("/slow", Reply(rss("Baker"), delay=0.5))}

    def send(_):
        browser = Client()
        browser.cookies = copy(root.cookies)
        try:
            return browser.post(url, form).text
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(send, range(2))
    assert first == second
    assert "Baker" in first
    assert len(server.requests) == 1
