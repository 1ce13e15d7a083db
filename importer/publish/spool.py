"""The ids of a query's listings, kept in a file, so that any number of them in any order takes one query."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from hashlib import file_digest
from itertools import islice
from typing import Self

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

from importer.listings.models import Listing


class Spool:
    """It holds no cursor or transaction open, however slowly it is read, so it works behind PgBouncer."""

    def __init__(self, listings: QuerySet[Listing]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives until `close`)
        self.count = 0
        try:
            self._fill(listings)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def digest(self) -> str:
        """It differs if any of the listings has changed, come, gone or moved."""
        self._file.seek(0)
        return file_digest(self._file, "sha256").hexdigest()

    def batches(self, size: int) -> Iterator[list[str]]:
        self._file.seek(0)
        while ids := [line.partition(b"\t")[0].decode() for line in islice(self._file, size)]:
            yield ids

    def _fill(self, listings: QuerySet[Listing]) -> None:
        with suppress(EmptyResultSet), connection.cursor() as cursor, connection.wrap_database_errors:
            sql, parameters = listings.values_list("pk", "sequence").query.sql_with_params()
            with cursor.copy(f"COPY ({sql}) TO STDOUT", parameters) as rows:
                self._file.writelines(rows)
            self.count = cursor.rowcount
