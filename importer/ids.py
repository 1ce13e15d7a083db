"""The `_id` of listings, import logs and deliveries: the same in PostgreSQL, the API and MongoDB."""

from bson import ObjectId


def new_id() -> str:
    return str(ObjectId())
