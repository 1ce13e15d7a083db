"""Finds the actors: each app's `actors` module, and the user's own."""

from functools import cache
from importlib import import_module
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


@cache
def _import_actor_modules() -> None:
    autodiscover_modules("actors")
    for module in settings.JOBMILL_ACTOR_MODULES:
        try:
            import_module(module)
        except Exception as error:
            raise ImproperlyConfigured(
                f"JOBMILL_ACTOR_MODULES names {module}, which fails to import: {type(error).__name__}: {error}"
            ) from error
