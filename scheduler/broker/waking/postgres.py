"""Wakes workers with PostgreSQL's LISTEN and NOTIFY, for those who want no broker."""

from collections.abc import Collection
from contextlib import closing
from secrets import token_hex
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from psycopg.conninfo import conninfo_to_dict

from scheduler.broker.address import Address
from scheduler.broker.waking.interface import Waker
from scheduler.broker.waking.relay import Link, Relay

CHANNEL = "jobmill_wake_up"
RECEIVE_SECONDS = 0.5
ECHO_SECONDS = 3


class PostgresLink(Link):
    """NOTIFY holds a server-wide lock while it commits, so it is never part of the transaction that sends a task."""

    def __init__(self, parameters: dict[str, Any]) -> None:
        self._parameters = parameters
        self._connection = psycopg.connect(**parameters, autocommit=True, prepare_threshold=None)
        self._is_listening = False

    def send(self, queue: str, channel: str = CHANNEL) -> None:
        self._connection.execute("SELECT pg_notify(%s, %s)", [channel, queue])

    def receive(self, queue: str) -> Collection[str]:
        if not self._is_listening:
            self._connection.execute(f"LISTEN {CHANNEL}")
            self._is_listening = True
        return self._heard(RECEIVE_SECONDS)

    def check(self) -> None:
        """A pooler may accept LISTEN and then deliver nothing, so only an echo from another connection will do."""
        channel = f"jobmill_check_{token_hex(8)}"
        with closing(PostgresLink(self._parameters)) as listener:
            listener._connection.execute(f"LISTEN {channel}")
            self.send("", channel)
            is_heard = listener._heard(ECHO_SECONDS)
            listener._connection.execute(f"UNLISTEN {channel}")
        if not is_heard:
            raise ConnectionError(
                "LISTEN hears nothing, as happens behind PgBouncer in transaction mode. "
                "Set BROKER_URL to a postgresql:// address of PostgreSQL itself, or of a pool in session mode"
            )

    def close(self) -> None:
        self._connection.close()

    def _heard(self, seconds: float) -> set[str]:
        return {notice.payload for notice in self._connection.notifies(timeout=seconds, stop_after=1)}


def open_waker(broker: Address) -> Waker:
    parameters = connections[DEFAULT_DB_ALIAS].get_connection_params()
    for djangos_own in ("context", "cursor_factory", "prepare_threshold"):
        parameters.pop(djangos_own, None)
    if broker.url:
        # The time-outs carry over, but no password or TLS option goes to a server that it was not meant for.
        kept = ("connect_timeout", "keepalives", "tcp_user_timeout")
        parameters = {name: value for name, value in parameters.items() if name.startswith(kept)}
        parameters |= conninfo_to_dict(broker.url)
    parameters["application_name"] = "jobmill-broker"
    return Relay(lambda: PostgresLink(parameters), is_broadcast=True)
