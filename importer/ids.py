"""The `_id` of listings, import logs and deliveries: the same in PostgreSQL, the API and MongoDB."""

from typing import Any

from bson import ObjectId
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper


def new_id() -> str:
    return str(ObjectId())


class ObjectIdField(models.CharField):  # type: ignore[type-arg]
    """A primary key from `new_id`."""

    def __init__(self, **options: Any) -> None:
        fixed = {"primary_key": True, "max_length": 24, "db_collation": "C", "editable": False}
        merged: dict[str, Any] = {"default": new_id} | options | fixed
        super().__init__(**merged)

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        # Spelt "varchar", it would get a second index for LIKE, which every insert would pay for.
        return "character varying(24)"
