"""Looks for a job among the listings, the items that feeds left out, and the items that failed."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from django.db.models import TextField
from django.db.models.functions import Cast

from importer.enrich.why.finding import Finding, Reason, at
from importer.enrich.why.question import Question
from importer.enrich.why.stored import findings_of
from importer.feeds.history import MOST_FAILURE_DETAILS
from importer.feeds.importing.left_out import MOST_NOTED
from importer.feeds.models import Feed, ImportLog, ImportStatus, LeftOut

MOST_SHOWN = 20
_LOGS_READ = 200
_FEEDS_NAMED = 5


class Answer(NamedTuple):
    findings: list[Finding]  # With none, the job was never seen.
    has_more: bool
    # Sentences on what was not looked at. There are some only if nothing was found.
    doubts: list[str]


def answer(text: str) -> Answer:
    """Raises ValidationError."""
    question, most = Question(text), MOST_SHOWN + 1
    stored = findings_of(question.listings(most))
    found = [*stored, *islice(_filtered(question), most), *islice(_failed(question, stored), most)]
    found.sort(key=lambda finding: finding.outcome == "listed")
    return Answer(found[:MOST_SHOWN], len(found) > MOST_SHOWN, [] if found else list(_doubts()))


def _filtered(question: Question) -> Iterator[Finding]:
    likely = LeftOut.objects.alias(text=Cast("items", TextField())).filter(text__icontains=question.clue)
    for feed, name, items in (
        likely.order_by("feed__name").values_list("feed", "feed__name", "items").iterator(1)
    ):
        for title, company, location, link, reason in items:
            if question.fits(link, title, company, location):
                why = Reason("filtered", f"Left out by the last import of {name}. {reason}", feed)
                yield Finding(title, company or None, name, link or None, [why])


def _failed(question: Question, stored: list[Finding]) -> Iterator[Finding]:
    """An item's latest failure, unless its feed has since been able to store it."""
    logs = ImportLog.objects.filter(status__in=(ImportStatus.PARTIAL, ImportStatus.FAILED), failed__gt=0)
    told = set()
    for log in logs.order_by("-timestamp", "-id")[:_LOGS_READ].iterator(20):
        for failure in log.failed_details:
            item, identity = failure.get("jobData") or {}, (log.source, failure["sourceId"])
            title, company, link = (item.get(name) for name in ("title", "company", "link"))
            # The excerpt of a long link is cut, but the link may also be the item's id.
            links = (link, failure["sourceId"])
            texts = (title, company, item.get("location"), failure["sourceId"])
            if identity not in told and any(question.fits(each, *texts) for each in links):
                told.add(identity)
                if not (any(each.source == log.source for each in stored) and _was_read_again(log)):
                    sentence = f"Failed in the import of {log.source}{at(log.timestamp)}: {failure['reason']}"
                    why = Reason("failed", sentence, log.pk)
                    yield Finding(title or failure["sourceId"], company, log.source, link, [why])


def _was_read_again(log: ImportLog) -> bool:
    later = ImportLog.objects.filter(source=log.source, timestamp__gt=log.timestamp, not_modified=False)
    return later.filter(status__in=(ImportStatus.SUCCESS, ImportStatus.PARTIAL)).exists()


def _doubts() -> Iterator[str]:
    latest = ImportLog.objects.filter(status__in=(ImportStatus.PARTIAL, ImportStatus.FAILED)).order_by(
        "-timestamp"
    )
    failing = {
        name
        for name, failed in latest.values_list("source", "failed")[:_LOGS_READ]
        if failed > MOST_FAILURE_DETAILS
    }
    doubtful = {
        "The last import of these feeds failed": Feed.objects.filter(failures__gt=0),
        f"These feeds left out more items than the {MOST_NOTED:,} that are noted": Feed.objects.filter(
            left_out__total__gt=MOST_NOTED
        ),
        f"More items of these feeds failed than the {MOST_FAILURE_DETAILS} that are noted": Feed.objects.filter(
            name__in=failing
        ),
    }
    for sentence, feeds in doubtful.items():
        if names := list(feeds.values_list("name", flat=True)):
            more = f" and {len(names) - _FEEDS_NAMED:,} more" if names[_FEEDS_NAMED:] else ""
            yield f"{sentence}: {', '.join(names[:_FEEDS_NAMED])}{more}."
