"""What leaves Jobmill in the soak: files to an API, events to a partner, and copies to MongoDB."""

import json
import random
from collections import Counter
from itertools import islice
from pathlib import Path

from importer.delivery.models import Delivery, Status
from importer.delivery.targets import operations
from importer.mirror.status import mirror_status
from importer.mirror.verify import differences
from importer.publish.channels.models import Channel
from importer.publish.push.models import Entry
from tests.feedserver import FeedServer, Raw, Reply, Request
from tests.importer.publish.push.partner import SECRET, Partner, holdings

PER_MINUTE = "60000"
# This share of requests is refused, and as many again are applied but not answered.
FAILING_SHARE = 0.01


class Files:
    def __init__(self, server: FeedServer, folder: Path) -> None:
        self.pending, self.processed = folder / "pending", folder / "processed"
        self.pending.mkdir()
        self.dropped = 0
        self.received: Counter[int] = Counter()
        self.dice = random.Random(0)
        server.serve("/files", self._answer)
        self.settings = {
            "API_BASE_URL": server.url(""),
            "API_ENDPOINT": "/files",
            "PENDING_DIR": str(self.pending),
            "PROCESSED_DIR": str(self.processed),
            "FAILED_DIR": str(folder / "failed"),
            "WARMUP_ENABLED": "false",
            "JITTER_MAX_SECONDS": "0",
            "DELIVERY_MAX_PER_MINUTE": PER_MINUTE,
            "TASK_INTERVAL_SECONDS": "5",
            "RETRY_DELAY_SECONDS": "1",
            "MAX_RETRIES": "10",
        }

    def drop(self, count: int) -> None:
        for number in range(self.dropped, self.dropped + count):
            (self.pending / f"{number:07}.json").write_text(json.dumps({"number": number}))
        self.dropped += count

    def unfinished(self) -> list[str]:
        recorded = Delivery.objects.of("default").filter(status=Status.PROCESSED).count()
        done = {"received": len(self.received), "recorded": recorded}
        done["moved"] = len(list(self.processed.glob("*.json")))
        return [
            f"{count} of {self.dropped} files are {how}"
            for how, count in done.items()
            if count != self.dropped
        ]

    def summary(self) -> str:
        twice = sum(times > 1 for times in self.received.values())
        return (
            f"{self.dropped:,} files were dropped and {len(self.received):,} arrived, {twice} more than once"
        )

    def _answer(self, request: Request) -> Reply | Raw:
        reply, is_applied = _fault(self.dice) or (Reply("{}"), True)
        if is_applied:
            self.received[json.loads(request.body)["number"]] += 1
        return reply


class Push:
    def __init__(self, server: FeedServer) -> None:
        self.channel = Channel.objects.create(name="cooks", where="title:cook")
        self.partner, dice = Partner(server), random.Random(1)
        self.partner.fault = lambda event: _fault(dice)
        pace = {"max_per_minute": PER_MINUTE}
        operations.add("partner", url=self.partner.url, channel="cooks", secret=SECRET, pace=pace)

    def unfinished(self) -> list[str]:
        undelivered = Delivery.objects.of("partner").exclude(status=Status.PROCESSED)
        if undelivered.exists() or Entry.objects.filter(due__isnull=False).exists():
            return ["events are undelivered"]
        return [] if self.partner.held == holdings(self.channel) else ["the partner differs from the channel"]

    def summary(self) -> str:
        events, held = len(self.partner.applied), len(self.partner.held)
        return (
            f"{events:,} events in {len(self.partner.ids):,} requests left the partner with {held:,} listings"
        )


def mirror_differences() -> list[str]:
    if mirror_status(most=1).due:
        return ["the mirror is behind"]
    return [f"in the mirror's {name}, {key} {problem}" for name, key, problem in islice(differences(), 5)]


def _fault(dice: random.Random) -> tuple[Reply | Raw, bool] | None:
    """A reply, and whether the request takes effect all the same."""
    throw = dice.random() / FAILING_SHARE
    return (Reply(status=503), False) if throw < 1 else (Raw(), True) if throw < 2 else None
