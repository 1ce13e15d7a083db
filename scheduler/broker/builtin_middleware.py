"""The stock middleware whose work the broker does itself, in the transaction that ends a task."""

import logging
from typing import Any

from dramatiq import Middleware

logger = logging.getLogger(__name__)

# Each class, and those of its settings that are defaults for an actor's options. They are matched by name, so
# that no process imports periodiq or django-dramatiq's middleware for this.
_SETTINGS = {
    "dramatiq.middleware.age_limit.AgeLimit": ("max_age",),
    "dramatiq.middleware.asyncio.AsyncIO": (),
    "dramatiq.middleware.callbacks.Callbacks": (),
    "dramatiq.middleware.group_callbacks.GroupCallbacks": (),
    "dramatiq.middleware.pipelines.Pipelines": (),
    "dramatiq.middleware.retries.Retries": ("max_retries", "min_backoff", "max_backoff", "retry_when"),
    "dramatiq.middleware.shutdown.ShutdownNotifications": ("notify_shutdown",),
    "dramatiq.middleware.time_limit.TimeLimit": ("time_limit",),
    "django_dramatiq.middleware.AdminMiddleware": (),
    "periodiq.PeriodiqMiddleware": (),
}


def covers(kind: type | None) -> bool:
    return kind is not None and not getattr(kind, "is_durable", False) and bool(_stock_name(kind))


def defaults_of(middleware: Middleware) -> dict[str, Any]:
    kind = type(middleware)
    stock = _stock_name(kind)
    if stock != _full_name(kind):
        logger.warning(
            "The hooks of %s do not run, because Jobmill does the work of %s.", _full_name(kind), stock
        )
    return {name: getattr(middleware, name) for name in _SETTINGS[stock] if hasattr(middleware, name)}


def _stock_name(kind: type) -> str:
    return next((name for name in map(_full_name, kind.__mro__) if name in _SETTINGS), "")


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"
