"""The task that keeps the shared rules acting."""

from datetime import timedelta

import dramatiq


@dramatiq.actor(schedule=timedelta(minutes=1), time_limit=24 * 3_600_000)
def apply_rules() -> None:
    from importer.enrich import (
        rules,  # It loads the whole of the search, and every command loads this module.
    )

    rules.apply()
