"""Takes over the Celery scheduler's records, so that its files are not sent again and its ramp carries on."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any

from bson import ObjectId
from bson.errors import BSONError
from django.db import transaction
from pymongo import MongoClient
from pymongo.errors import PyMongoError

from importer.delivery.errors import Refused
from importer.delivery.folder import folders, payloads
from importer.delivery.models import DEFAULT, Day, Delivery, Status
from importer.delivery.pace import gate
from scheduler.process.console import json_value
from scheduler.store.outcomes import escape_for_postgres

COLLECTION = "crawler_scheduler_tracking"
BATCH = 500
CONNECT_MILLISECONDS = 5_000
UNKNOWN_OUTCOME = "The old scheduler left it in processing, so it may or may not have been delivered."

Document = Mapping[str, Any]


@dataclass
class Adopted:
    processed: int = 0
    failed: int = 0
    known: int = 0
    left_in_processing: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def adopt(uri: str, database: str, *, dry_run: bool, target: str = DEFAULT) -> Adopted:
    adopted, documents = Adopted(), _documents(uri, database)
    while batch := list(_deliveries(islice(documents, BATCH), adopted)):
        with gate.locked(target):
            _store([delivery for delivery in batch if delivery], adopted, target)
            transaction.set_rollback(dry_run)
    return adopted


def _documents(uri: str, database: str) -> Iterator[Document]:
    try:
        with MongoClient[Document](
            uri, serverSelectionTimeoutMS=CONNECT_MILLISECONDS, tz_aware=True
        ) as client:
            if COLLECTION not in client[database].list_collection_names():
                raise Refused(f"The database {database} has no collection {COLLECTION}.")
            yield from client[database][COLLECTION].find().sort("_id")
    except (BSONError, PyMongoError, ValueError) as error:
        raise Refused(f"MongoDB cannot be read: {str(error).partition(' (configured')[0]}") from None


def _deliveries(documents: Iterable[Document], adopted: Adopted) -> Iterator[Delivery | None]:
    for document in documents:
        name = document.get("filename")
        if not ObjectId.is_valid(document["_id"]):
            fault = "its _id is not an ObjectId"
        elif not (isinstance(name, str) and name and "\x00" not in name):
            fault = "it has no usable filename"
        elif document.get("status") not in Status.values:
            fault = f"its status is not one of {', '.join(Status.values)}"
        else:
            fault = ""
        if fault:
            adopted.skipped.append(f"{document['_id']}: {fault}")
        elif document["status"] == Status.PROCESSING:
            adopted.left_in_processing.append(document["filename"])
        yield None if fault else _delivery(document)


def _delivery(document: Document) -> Delivery:
    def moment(key: str, default: datetime) -> datetime:
        return value if isinstance(value := document.get(key), datetime) else default

    def text(key: str) -> str:
        value = document.get(key)
        return "" if value is None else json.dumps(value, ensure_ascii=False, default=json_value)

    key, attempts = ObjectId(document["_id"]), document.get("attempts")
    started_at = moment("started_at", moment("processed_at", key.generation_time))
    payload = text("file_data")
    delivery = Delivery(
        id=str(key),
        filename=document["filename"],
        payload=payload,
        digest=payloads.parse(payload.encode()).digest,
        stored_as=document["filename"] if folders.is_plain_name(document["filename"]) else "",
        started_at=started_at,
        attempts=int(attempts) if isinstance(attempts, int | float) and 0 <= attempts < 10**9 else 1,
        response_body=text("api_response"),
    )
    if document["status"] == Status.PROCESSED:
        delivery.succeed(moment("processed_at", started_at))
    elif document["status"] == Status.FAILED:
        reason = escape_for_postgres(
            str(document.get("error_message") or "The old scheduler gave no reason."), 1_000
        )
        delivery.fail(reason, moment("failed_at", started_at))
    else:
        delivery.fail(UNKNOWN_OUTCOME, started_at)
    return delivery


def _store(deliveries: list[Delivery], adopted: Adopted, target: str) -> None:
    for delivery in deliveries:
        delivery.target = target
    stored = Delivery.objects.only("status", "stored_as", "target").in_bulk(
        [delivery.pk for delivery in deliveries]
    )
    new = [delivery for delivery in deliveries if delivery.pk not in stored]
    # The old scheduler may have finished these since they were last adopted.
    finished = [
        delivery
        for delivery in deliveries
        if (ours := stored.get(delivery.pk))
        and (ours.status, delivery.status) == (Status.FAILED, Status.PROCESSED)
        and ours.stored_as is not None
        and ours.target == target
    ]
    Delivery.objects.bulk_create(new)
    for delivery in finished:
        delivery.save(force_update=True)
    taken = [delivery for delivery in new + finished if delivery.status == Status.PROCESSED]
    _count_days(new, taken, target)
    statuses = Counter(delivery.status for delivery in new + finished)
    adopted.processed += statuses[Status.PROCESSED]
    adopted.failed += statuses[Status.FAILED]
    adopted.known += len(deliveries) - statuses.total()


def _count_days(sent: list[Delivery], taken: list[Delivery], target: str) -> None:
    day_of = gate.pace(target).day_of
    requests = Counter(day_of(delivery.processed_at or delivery.started_at) for delivery in sent)
    ramp_days = {day_of(delivery.processed_at or delivery.started_at) for delivery in taken}
    for date in requests.keys() | ramp_days:
        day = Day.objects.filter(target=target, date=date).first() or Day(target=target, date=date)
        day.sent += requests[date]
        day.counts |= date in ramp_days
        day.save()
