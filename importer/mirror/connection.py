"""Reaching MongoDB, and saying in one line why that failed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from pymongo import MongoClient
from pymongo.database import Database
from pymongo.errors import ConfigurationError, OperationFailure, PyMongoError

from importer.mirror.origins import Document
from scheduler.store.outcomes import escape_for_postgres

LONGEST_REASON = 300
CONNECT_SECONDS = 5


@contextmanager
def connected() -> Iterator[Database[Document]]:
    """The mirror's database, once MongoDB has answered. Raises PyMongoError."""
    timeout = settings.MONGODB_TIMEOUT_SECONDS
    try:
        client: MongoClient[Document] = MongoClient(
            settings.MONGODB_URI,
            appname="jobmill",
            w="majority",  # What is ticked off in PostgreSQL must outlive a crash or an election.
            readPreference="primary",
            serverSelectionTimeoutMS=min(timeout, CONNECT_SECONDS) * 1000,
            socketTimeoutMS=timeout * 1000,
            serverMonitoringMode="poll",  # A streaming monitor is slow to close.
        )
    except (OSError, ValueError) as error:
        raise ConfigurationError(f"MONGODB_URI is wrong: {error}") from None
    with client:
        database = client[settings.MONGODB_DB]
        database.command("ping")
        yield database


def reason(error: Exception | str) -> str:
    if isinstance(error, OperationFailure) and error.details:
        error = error.details.get("errmsg") or error
    text = re.split(r" \(configured timeouts|, Timeout: |, full error", str(error))[0]
    return escape_for_postgres(" ".join(text.split()), LONGEST_REASON)


def failure(error: PyMongoError) -> str:
    server = "The embedded MongoDB" if settings.EMBEDDED_MONGODB else "MongoDB (MONGODB_URI)"
    return f"{server} failed: {reason(error)}"
