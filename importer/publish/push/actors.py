"""The tasks that catch what no listing's change announces: the passing of time, and a channel's edit."""

from contextlib import suppress
from datetime import timedelta

import dramatiq

from importer.delivery.errors import Refused
from importer.delivery.models import Target
from importer.publish.push import upkeep
from importer.publish.push.followers import pushes


@dramatiq.actor(queue_name="system", schedule=timedelta(minutes=1))
def check_pushes() -> None:
    for name in pushes().values_list("name", flat=True):
        send_refresh(name)


@dramatiq.actor
def refresh_push(target: str) -> None:
    with suppress(Refused):  # The target has been removed, or its status says what is wrong.
        upkeep.refresh(Target.objects.named(target))


def send_refresh(target: str) -> None:
    refresh_push.send_with_options(args=(target,), no_overlap_key=f"push/{target}")
