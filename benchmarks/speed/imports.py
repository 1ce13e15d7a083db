"""Importing feeds."""

import sys
import time
from collections import defaultdict
from statistics import median

from django.db.models import Max, Min

from benchmarks.speed.stage import Stage, table, wait_until
from importer.feeds import operations
from importer.feeds.models import Feed, ImportLog
from tests.feedserver import FeedServer, Reply
from tests.filled.feed import write_feed
from tests.harness import ROOT

ITEMS = 20_000
# The slowest peer reads a shorter feed, or one run would take minutes.
PEERS = {"feedparser_orm": 3_000, "dlt_merge": ITEMS}


def imports(stage: Stage) -> None:
    """items a second over HTTP, first into an empty database and then with 1% changed"""
    rates: defaultdict[str, list[list[float]]] = defaultdict(list)
    with FeedServer() as server:
        for _ in range(stage.runs):
            for contender in stage.contenders(PEERS):
                stage.reset()
                items = PEERS.get(contender, ITEMS)
                rates[contender].append([])
                for changed_every in (0, 100):
                    path = write_feed(stage.folder / "feed.xml", items, changed_every=changed_every)
                    url, started = server.serve("/feed.xml", path.read_bytes()), time.monotonic()
                    seconds = _import(stage, contender, url, items)
                    rates[contender][-1] += [items / seconds, items / (time.monotonic() - started)]
    medians = {name: [median(column) for column in zip(*runs, strict=True)] for name, runs in rates.items()}
    table(
        ("contender (Jobmill's lead)", "first import", "as a command", "1% changed", "as a command"),
        (
            (
                name,
                *(
                    f"{rate:,.0f} ({ours / rate:.1f}x)"
                    for rate, ours in zip(row, medians["jobmill"], strict=True)
                ),
            )
            for name, row in medians.items()
        ),
    )


def long_feed(stage: Stage) -> None:
    """a first import of a file, at two sizes"""
    seconds = {}
    rows = []
    for items in (ITEMS, 10 * ITEMS):
        path = write_feed(stage.folder / "feed.xml", items)
        runs = []
        for _ in range(stage.runs):
            stage.reset()
            runs.append(import_with_jobmill(stage, str(path), items))
        seconds[items] = median(took for took, _ in runs)
        size, peak = path.stat().st_size / 1e6, max(memory for _, memory in runs)
        ratio = seconds[items] / seconds[ITEMS]
        rows.append((f"{items:,}", f"{size:.0f}", f"{seconds[items]:.1f}", f"{ratio:.1f}x", f"{peak:.0f}"))
    table(("items", "file MB", "seconds", "ratio", "peak memory MB"), rows)


def slow_feeds(stage: Stage) -> None:
    """1,000 feeds of 10 items on a server that takes 1 s, with 2 workers of 8 threads"""
    feeds, threads = 1_000, 16
    with FeedServer() as server:
        for number in range(feeds):
            body = write_feed(stage.folder / "feed.xml", 10, first=10 * number).read_bytes()
            url = server.serve(f"/{number}", Reply(body, delay=1))
            operations.add(Feed(name=f"feed{number}", url=url))
        stage.jobmill.start(
            "rundramatiq", "--processes", 2, "--queues", "imports", FEED_HOST_LIMIT=str(threads)
        )
        wait_until(lambda: ImportLog.objects.filter(status="success").count() == feeds)
    span = ImportLog.objects.aggregate(first=Min("timestamp"), last=Max("updated_at"))
    seconds, least = (span["last"] - span["first"]).total_seconds(), feeds / threads
    table(("seconds", "the threads allow", "ratio"), [(f"{seconds:.1f}", least, f"{seconds / least:.2f}x")])


def import_with_jobmill(stage: Stage, source: str, items: int) -> tuple[float, float]:
    """The seconds of its log, which leave out Python's start as the peers' do, and the peak memory."""
    log, memory = stage.measure([sys.executable, str(ROOT / "manage.py"), "import_feed", source, "--json"])
    assert (log["status"], log["totalFetched"]) == ("success", items), log
    assert log["totalImported"] in (items, items // 100), log
    return log["duration"] / 1000, memory


def _import(stage: Stage, contender: str, url: str, items: int) -> float:
    if contender == "jobmill":
        return import_with_jobmill(stage, url, items)[0]
    result, _ = stage.measure(stage.command(contender, url))
    assert result["rows"] == items, result
    return float(result["seconds"])
