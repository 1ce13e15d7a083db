"""This is `scheduler.released.ready_set`. The module goes once the aliases and the tests name that."""

from scheduler.released.ready_set import *  # noqa: F403

_skip_offers_until = 0.0
