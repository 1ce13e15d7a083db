"""Keeps the plans of a send and a claim, since planning them takes longer than running them.

A plan lives in one server process. Behind a pooler the next transaction may get another, so nothing is kept there.
"""

import re
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from django.db.backends.utils import CursorWrapper

_PARAMETER = re.compile(r"%\((\w+)\)s")
_numbers = count()


@dataclass
class _Session:
    is_direct: bool | None = None
    # What to run for each statement that this connection has seen. None after its first use.
    calls: dict[str, str | None] = field(default_factory=dict)


_sessions: WeakKeyDictionary[Any, _Session] = WeakKeyDictionary()


def call_of(sql: str, cursor: CursorWrapper) -> str:
    """What to run in place of `sql`, with the same parameters. A connection that runs it once prepares nothing."""
    session = _sessions.setdefault(cursor.connection, _Session())
    if sql not in session.calls:
        session.calls[sql] = None
        return sql
    if session.is_direct is None:
        cursor.execute("SELECT pg_backend_pid()")  # A pooler tells its clients a pid of its own making.
        session.is_direct = cursor.fetchone()[0] == cursor.connection.info.backend_pid
    session.calls[sql] = call = session.calls[sql] or (_prepare(sql, cursor) if session.is_direct else sql)
    return call


def _prepare(sql: str, cursor: CursorWrapper) -> str:
    name, parameters = f"jobmill_{next(_numbers)}", list(dict.fromkeys(_PARAMETER.findall(sql)))
    numbered = _PARAMETER.sub(lambda match: f"${parameters.index(match[1]) + 1}", sql)
    cursor.execute(f"PREPARE {name} AS {numbered}")
    return f"EXECUTE {name}({', '.join(f'%({each})s' for each in parameters)})"
