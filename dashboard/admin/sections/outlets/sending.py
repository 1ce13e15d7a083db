"""A target's state and its buttons, which the Deliveries and the Targets pages both show."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Any

from dashboard.admin.shared.actions import action
from dashboard.admin.shared.reporting import Result, tally
from importer.delivery import control, status, uploads
from importer.delivery.errors import Refused
from importer.delivery.models import DEFAULT, Delivery

CONTROL = "delivery.change_delivery"


@dataclass(frozen=True)
class State:
    """What outlets/state.html draws."""

    now: status.DeliveryStatus
    waiting: list[status.Waiting]

    @property
    def unlisted(self) -> int:
        return max(0, self.now.pending - len(self.waiting))

    @property
    def name_prefix(self) -> str:
        """A Withdraw button names its file as "target/name", or by the name alone for `default`."""
        return "" if self.now.target == DEFAULT else f"{self.now.target}/"


def state_of(target: str, now: datetime, most_waiting: int) -> State:
    waiting = status.waiting(now, target, most=most_waiting) if most_waiting else []
    return State(status.delivery_status(now, target), waiting)


def telling_refusals(run: Callable[..., Result]) -> Callable[..., Result]:
    """A button may name a target that has been removed since its page was drawn."""

    @wraps(run)
    def told(*arguments: Any) -> Result:
        try:
            return run(*arguments)
        except Refused as refusal:
            return Result(warning=str(refusal))

    return told


@action(Delivery, "Pause sending", "pause", CONTROL, on_records=False)
@telling_refusals
def pause_delivery(target: str) -> Result:
    control.pause(target := target or DEFAULT)
    return Result(f"Paused sending to {target}. What is pending waits.")


@action(Delivery, "Resume sending", "play_arrow", CONTROL, on_records=False)
@telling_refusals
def resume_delivery(target: str) -> Result:
    control.resume(target := target or DEFAULT)
    return Result(f"Resumed sending to {target}.")


@action(Delivery, "Try again now", "replay", CONTROL, on_records=False)
@telling_refusals
def probe_delivery(target: str) -> Result:
    control.probe_now(target or DEFAULT)
    return Result("The next request goes as soon as the window and the quota allow.")


@action(
    Delivery,
    "Withdraw",
    "undo",
    CONTROL,
    question="Withdraw {}? It is not sent, and is kept in the failed folder under withdrawn/.",
    on_records=False,
)
@telling_refusals
def withdraw_file(chosen: str) -> Result:
    target, _, name = chosen.rpartition("/")
    withdrawn = uploads.withdraw([name], target or DEFAULT)
    return tally("Withdrew", withdrawn.count, "file", "", withdrawn.problems)
