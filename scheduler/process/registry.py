"""Finds the actors: each app's `actors` and `tasks` modules, and those of JOBMILL_ACTOR_MODULES."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from io import StringIO
from typing import Any

import dramatiq
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import autodiscover_modules

# Ticks and deliveries must not wait behind bulk work.
URGENT_QUEUES = ("system", "delivery")


def actors() -> dict[str, dramatiq.Actor[..., Any]]:
    _import_actor_modules()
    return dramatiq.get_broker().actors


def declared_queues() -> set[str]:
    return {"default"} | {actor.queue_name for actor in actors().values()}


def check_arguments(actor_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
    """Raise ValueError with the reason if the actor cannot be called with these."""
    try:
        inspect.signature(actors()[actor_name].fn).bind(*args, **kwargs)
    except TypeError as error:
        raise ValueError(f"These arguments do not fit {actor_name}: {error}.") from None


@cache
def _import_actor_modules() -> None:
    autodiscover_modules("actors")
    _import_task_modules()
    for module in settings.JOBMILL_ACTOR_MODULES:
        try:
            import_module(module)
        except Exception as error:
            raise ImproperlyConfigured(
                f"JOBMILL_ACTOR_MODULES names {module}, which fails to import: {type(error).__name__}: {error}"
            ) from error


def _import_task_modules() -> None:
    """django-dramatiq finds them, by its DRAMATIQ_AUTODISCOVER_MODULES and DRAMATIQ_IGNORED_MODULES."""
    from django_dramatiq.management.commands.rundramatiq import Command

    broker = dramatiq.get_broker()
    for module in Command(stdout=StringIO()).discover_tasks_modules():
        if not module.startswith("django_dramatiq."):
            import_module(module)
    # It always imports an actor of its own, which prunes a table that Jobmill does not have.
    broker.actors.pop("delete_old_tasks", None)
