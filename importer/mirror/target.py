"""One collection in MongoDB. Documents that Jobmill did not write are never changed or deleted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import bson
from bson.errors import BSONError
from bson.raw_bson import RawBSONDocument
from pymongo import DeleteOne, IndexModel, InsertOne, ReplaceOne
from pymongo.database import Database
from pymongo.errors import BulkWriteError, DocumentTooLarge, OperationFailure

from importer.mirror.connection import reason
from importer.mirror.origins import Document, Origin, Wanted

# The field that holds a document's version, and shows that Jobmill wrote it.
VERSION = "_jobmill"
RECEIPTS = "jobmill_mirror"
# Fields that a replacement may not change: they are the shard key, if there is one.
ADDRESS = ("_id", "source")
INDEX_CONFLICTS = {85, 86}
# A document that is too deep or too large fails its whole command with one of these.
SPOILS_THE_BATCH = {15, 22, 10334}
# A mongos reports the trouble of a shard as an error of each write that it had for it. These say that the
# shard is out of reach, has no primary, is shutting down or is busy, or that a chunk was on its way.
SHARD_TROUBLES = {
    6,
    7,
    24,
    46,
    63,
    89,
    91,
    133,
    150,
    189,
    202,
    262,
    9001,
    10107,
    11600,
    11602,
    13388,
    13435,
    13436,
}
UNENCODABLE = (BSONError, OverflowError, RecursionError, UnicodeError)

Write = InsertOne[Any] | ReplaceOne[Any] | DeleteOne


class Target:
    def __init__(self, database: Database[Document], origin: Origin) -> None:
        self.origin = origin
        self.documents = database[origin.name.value]
        self.receipts = database[RECEIPTS]

    def create_indexes(self) -> None:
        for index in (*self.origin.indexes, IndexModel(VERSION)):
            try:
                self.documents.create_indexes([index])
            except OperationFailure as error:
                if error.code not in INDEX_CONFLICTS:  # The user's own index on those fields serves.
                    raise

    def receipt(self) -> int | None:
        """The version of the last batch stored, unless the collection was dropped or its fields changed since."""
        receipt = self.receipts.find_one({"_id": self.documents.name} | self._identity())
        return receipt["version"] if receipt else None

    def sign_receipt(self, version: int) -> None:
        receipt = self._identity() | {"version": version}
        self.receipts.replace_one({"_id": self.documents.name}, receipt, upsert=True)

    def highest_version(self) -> int:
        newest = self.documents.find_one({VERSION: {"$gt": 0}}, [VERSION], sort=[(VERSION, -1)])
        return int(newest[VERSION]) if newest else 0

    def own_keys(self) -> Iterator[str]:
        for document in self.documents.find({VERSION: {"$exists": True}}, [self.origin.key]):
            yield str(document.get(self.origin.key))

    def find(self, keys: Iterable[str], fields: list[str] | None = None) -> dict[str, list[Document]]:
        """The documents of each key. Shards do not check each other's, so there may be several."""
        values = [
            bson.ObjectId(k) if self.origin.key == "_id" and bson.ObjectId.is_valid(k) else k for k in keys
        ]
        found = defaultdict(list)
        for document in self.documents.find({self.origin.key: {"$in": values}}, fields):
            found[str(document[self.origin.key])].append(document)
        return found

    def delete_older(self, version: int) -> int:
        """Delete one batch of the documents from before this version. Returns how many it found."""
        older = {VERSION: {"$lt": version}}
        ids = [old["_id"] for old in self.documents.find(older, ["_id"], limit=self.origin.batch_size)]
        self.documents.delete_many({"_id": {"$in": ids}} | older)
        return len(ids)  # A deletion can miss a chunk that is moving, so only finding none ends the work.

    def write(self, wanted: Wanted, version: int) -> dict[str, str]:
        """Store and remove documents, except over newer ones. Returns the reason for each key rejected."""
        try:
            return self._write(wanted, version)
        except (DocumentTooLarge, OperationFailure) as error:
            if isinstance(error, OperationFailure) and error.code not in SPOILS_THE_BATCH:
                raise
            if len(wanted) == 1:
                return dict.fromkeys(wanted, reason(error))
        items = list(wanted.items())
        half = len(items) // 2
        return self.write(dict(items[:half]), version) | self.write(dict(items[half:]), version)

    def _write(self, wanted: Wanted, version: int) -> dict[str, str]:
        found = self.find(wanted, [self.origin.key, *ADDRESS, VERSION])
        not_newer = {VERSION: {"$not": {"$gt": version}}}
        rejected: dict[str, str] = {}
        removals: list[tuple[str, Write]] = []
        stores: list[tuple[str, Write]] = []
        for key, document in wanted.items():
            own = [
                old for old in found[key] if VERSION in old or (document and old["_id"] == document["_id"])
            ]
            if any(isinstance(old.get(VERSION), int) and old[VERSION] > version for old in own):
                continue
            addresses = [_address(old) for old in own]
            kept = document and _address(document)
            removals += [(key, DeleteOne(old | not_newer)) for old in addresses if old != kept]
            if not (document and kept):
                continue
            if len(own) < len(found[key]):
                rejected[key] = f"A document that Jobmill did not write has this {self.origin.key}."
                continue
            try:
                encoded = RawBSONDocument(bson.encode(document | {VERSION: version}))
            except UNENCODABLE as error:
                rejected[key] = reason(error)
                continue
            stores.append(
                (key, ReplaceOne(kept | not_newer, encoded) if kept in addresses else InsertOne(encoded))
            )
        return rejected | self._send(removals) | self._send(stores)

    def _send(self, writes: list[tuple[str, Write]]) -> dict[str, str]:
        try:
            if writes:
                self.documents.bulk_write([write for _, write in writes], ordered=False)
        except BulkWriteError as error:
            if error.timeout or error.details["writeConcernErrors"]:
                raise
            failed = error.details["writeErrors"]
            if trouble := next((one for one in failed if one["code"] in SHARD_TROUBLES), None):
                raise OperationFailure(trouble["errmsg"], trouble["code"]) from error
            return {writes[one["index"]][0]: reason(one["errmsg"]) for one in failed}
        return {}

    def _identity(self) -> Document:
        return {"uuid": self._uuid(), "fields": self.origin.fields}

    def _uuid(self) -> object:
        with self.documents.database.list_collections(filter={"name": self.documents.name}) as listed:
            return next((entry.get("info", {}).get("uuid") for entry in listed), None)


def _address(document: Document) -> Document:
    return {name: document.get(name) for name in ADDRESS}
