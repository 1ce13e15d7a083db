"""Stops a selection that would keep a web process and the database busy for long."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, connection, transaction
from psycopg.errors import QueryCanceled

from importer.search.errors import SelectionError

TIME_LIMIT = "10s"


@contextmanager
def time_limit(limit: str = TIME_LIMIT) -> Iterator[None]:
    """A transaction in which each query may take this long. Raises SelectionError past it."""
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            # Compiling a long condition to machine code takes longer than running it.
            cursor.execute("SET LOCAL statement_timeout = %s; SET LOCAL jit = off", [limit])
            yield
    except OperationalError as error:
        if isinstance(error.__cause__, QueryCanceled):
            raise SelectionError("", "This search takes too long. Add a rarer word or a filter") from None
        raise
