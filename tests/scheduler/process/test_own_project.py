"""A user's own apps and middleware, inside Jobmill and in a Django project that has its own `config` package."""

import os
import subprocess
import sys

import dramatiq
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from scheduler.actors import send_tick
from scheduler.broker import waking
from scheduler.models import Schedule, Task
from scheduler.store.sql import fetch_value
from scheduler.store.states import State
from tests.actors import echo
from tests.harness import ROOT, eventually

TASKS = """
import dramatiq
from periodiq import cron

@dramatiq.actor(periodic=cron("0 9 * * *"))
def restock():
    return "restocked"
"""
MIDDLEWARE = """
import dramatiq

class Noisy(dramatiq.Middleware):
    def after_worker_shutdown(self, broker, worker):
        print("Noisy saw the shutdown.")
"""
SETTINGS = """
from scheduler.settings import *

INSTALLED_APPS = ["shop", "scheduler", "django_dramatiq"]
DATABASES = {{"default": {database!r}}}
REDIS_URL = {redis!r}
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def test_apps_and_middleware_are_added_by_settings(jobmill, tmp_path):
    write(tmp_path, {"shop/__init__.py": "", "shop/tasks.py": TASKS, "shop/hooks.py": MIDDLEWARE})
    worker = jobmill.worker(JOBMILL_APPS="shop", DRAMATIQ_MIDDLEWARE="shop.hooks.Noisy")
    send_tick(timezone.now())
    assert eventually(Schedule.objects.filter(name="restock").first).cron == "0 9 * * *"
    worker.terminate()
    assert worker.wait(60) == 0
    assert worker.output().count("Noisy saw the shutdown.") == 1


def test_the_scheduler_works_in_a_project_with_its_own_config_package(transactional_db, redis, tmp_path):
    database = {name: connection.settings_dict[name] for name in ("ENGINE", "NAME", "USER", "HOST", "PORT")}
    own = SETTINGS.format(database=database, redis=settings.REDIS_URL)
    write(
        tmp_path,
        {"config/__init__.py": "", "config/settings.py": own, "shop/__init__.py": "", "shop/tasks.py": TASKS},
    )
    dramatiq.get_broker().enqueue(dramatiq.Message("default", "restock", (), {}, {}))
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings", "PYTHONPATH": f"{tmp_path}:{ROOT}"}
    command, options = [sys.executable, "-m", "django"], {"cwd": tmp_path, "env": env, "text": True}
    with subprocess.Popen([*command, "rundramatiq", "--child"], stderr=subprocess.PIPE, **options) as worker:
        try:
            assert eventually(Task.objects.filter(state=State.SUCCEEDED).first).result == "restocked"
        finally:
            worker.kill()
        assert "discarded" not in worker.stderr.read()

    mistake = subprocess.run([*command, "tasks", "retry"], capture_output=True, check=False, **options)
    assert (mistake.returncode, mistake.stderr[:21]) == (1, "Error: Name the tasks")


def test_a_test_that_woke_workers_through_postgresql_leaves_no_connection(transactional_db, settings):
    def connections():
        own = "application_name = 'jobmill-broker' AND datname = current_database()"
        return fetch_value(f"SELECT count(*) FROM pg_stat_activity WHERE {own}")

    settings.BROKER_URL = "postgres"
    waking.close()
    echo.send()
    eventually(connections)
    call_command("flush", interactive=False, verbosity=0)
    eventually(lambda: not connections())
