"""Finds the followers, and acts on all of them.

An app declares its followers in a module named `followers`, whose function `followers()` returns them. The
function is called each time, so it may read settings or the database.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule

from importer.listings.changes import Backlog
from importer.listings.followers.follower import Follower
from scheduler.models import Worker


def all_followers() -> list[Follower]:
    return list(_declared())


def active_followers() -> dict[str, Follower]:
    """The followers that are on, by name."""
    return {follower.name: follower for follower in all_followers() if follower.is_on}


def backlogs(most: int | None = None) -> dict[str, Backlog]:
    """What each follower has yet to handle. With `most`, counting stops after that many changes."""
    return {name: follower.backlog(most) for name, follower in active_followers().items()}


def wake(followers: Iterable[Follower]) -> None:
    # With no worker a task would only sit in the queue. `check_followers` sends it when workers return.
    if Worker.objects.live().exists():
        for follower in followers:
            follower.send_task()


def wake_followers(**signal: Any) -> None:
    # Finding the followers takes queries, which a generator spares while no worker runs.
    wake(follower for follower in _declared() if follower.is_on)


def catch_up_for_command() -> None:
    """Catch up, in this process, the followers whose work a command should not return without."""
    followers = [follower for follower in active_followers().values() if follower.runs_in_commands]
    # One follower's writes are changes for the others, so they take turns until none has anything left.
    while sum(follower.catch_up() for follower in followers):
        pass


def _declared() -> Iterator[Follower]:
    return (follower for module in _modules() for follower in module.followers())


@cache
def _modules() -> list[ModuleType]:
    declaring = [app for app in apps.get_app_configs() if module_has_submodule(app.module, "followers")]
    return [import_module(f"{app.name}.followers") for app in declaring]
