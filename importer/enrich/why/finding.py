"""One part of an answer: a job that fits the question, and what became of it."""

from datetime import datetime
from typing import Any, Literal, NamedTuple

from django.utils import timezone

Outcome = Literal["listed", "duplicate", "hidden", "blocked", "dropped", "closed", "filtered", "failed"]


class Reason(NamedTuple):
    outcome: Outcome
    sentence: str
    # The key of what the sentence names: a leader, a company, a rule, a feed or an import log.
    subject: object = None


class Finding(NamedTuple):
    title: str
    company: str | None
    source: str
    link: str | None
    reasons: list[Reason]
    listing_id: str | None = None  # An item that was filtered or that failed has none.

    @property
    def outcome(self) -> Outcome:
        return self.reasons[0].outcome

    def as_json(self) -> dict[str, Any]:
        return {
            "_id": self.listing_id,
            "title": self.title,
            "company": self.company,
            "source": self.source,
            "link": self.link,
            "outcome": self.outcome,
            "reasons": [reason.sentence for reason in self.reasons],
        }


def at(moment: datetime | None) -> str:
    """Words to append to a verb. There are none if the time is not known."""
    return f" at {timezone.localtime(moment):%Y-%m-%d %H:%M %Z}" if moment else ""
