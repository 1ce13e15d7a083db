"""Spreads the listings' collection over the shards of a cluster."""

from typing import NamedTuple

import pymongo
from pymongo.database import Database

from importer.mirror.connection import connected
from importer.mirror.models import Collection
from importer.mirror.origins import Document
from importer.mirror.sync import MirrorError
from importer.mirror.target import ADDRESS

# With `_id` in the key, a source that outgrows a chunk can still be split.
SHARD_KEY = {"source": 1, "_id": 1}
# The key's index may have to be built over every listing, which takes far longer than a batch may.
LONGEST_SECONDS = 6 * 3_600


class Sharding(NamedTuple):
    key: Document
    was_sharded: bool
    # How many documents each shard holds.
    documents: dict[str, int]


def shard(*, dry_run: bool = False) -> Sharding:
    """Shard the collection unless it is. Raises MirrorError and PyMongoError."""
    with connected() as database:
        if database.command("hello").get("msg") != "isdbgrid":
            raise MirrorError("This MongoDB is not a sharded cluster. Point MONGODB_URI at a mongos.")
        jobs = database[Collection.LISTINGS.value]
        # A collection that was only moved to another shard is listed too, as one that cannot be split.
        listed = database.client.config.collections.find_one(
            {"_id": jobs.full_name, "unsplittable": {"$ne": True}}
        )
        if listed and not listed["key"].keys() <= set(ADDRESS):
            raise MirrorError(
                f"{jobs.name} is sharded by {', '.join(listed['key'])}, but the mirror's writes name only "
                "source and _id. Change its key with MongoDB's reshardCollection."
            )
        if not listed and not dry_run:
            with pymongo.timeout(LONGEST_SECONDS):
                jobs.create_index(list(SHARD_KEY.items()))
                database.client.admin.command("shardCollection", jobs.full_name, key=SHARD_KEY)
        return Sharding(listed["key"] if listed else SHARD_KEY, bool(listed), _documents_by_shard(database))


def _documents_by_shard(database: Database[Document]) -> dict[str, int]:
    documents = {shard["_id"]: 0 for shard in database.client.config.shards.find()}
    if database.list_collection_names(filter={"name": Collection.LISTINGS.value}):
        for row in database[Collection.LISTINGS.value].aggregate([{"$collStats": {"storageStats": {}}}]):
            # A shard keeps the documents of a chunk that has left it for a while, as orphans.
            stats = row["storageStats"]
            documents[row["shard"]] = stats["count"] - stats.get("numOrphanDocs", 0)
    return dict(sorted(documents.items()))
