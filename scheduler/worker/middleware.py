"""Ties Dramatiq's handling of a message to the run that was claimed for it."""

from typing import Any, cast

from dramatiq import Broker, MessageProxy, Middleware

from scheduler.running import Run
from scheduler.store.outcomes import DEFAULT_OPTIONS


class TaskMiddleware(Middleware):
    @property
    def actor_options(self) -> set[str]:
        return {*DEFAULT_OPTIONS, "periodic", "schedule"}

    def before_process_message(self, broker: Broker, message: MessageProxy) -> None:
        cast(Run, message).begin()

    def after_process_message(
        self,
        broker: Broker,
        message: MessageProxy,
        *,
        result: Any = None,
        exception: BaseException | None = None,
    ) -> None:
        cast(Run, message).end(result, exception)

    def after_skip_message(self, broker: Broker, message: MessageProxy) -> None:
        cast(Run, message).end(None, None)
