"""Importing feeds."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from statistics import median

from django.db.models import Max, Min

from benchmarks.speed.feed import write_feed
from benchmarks.speed.stage import Stage, table, wait_until
from importer.feeds import operations
from importer.feeds.models import Feed, ImportLog
from importer.listings.models import Listing
from importer.mirror.status import mirror_status
from importer.search.models import Document
from scheduler.models import Worker
from tests.feedserver import FeedServer, Reply
from tests.harness import ROOT

ITEMS = 20_000
# The slowest peer reads a shorter feed, or one run would take minutes.
PEERS = {"feedparser_orm": 3_000, "dlt_merge": ITEMS}


def imports(stage: Stage) -> None:
    """items a second over HTTP, first into an empty database and then with 1% changed"""
    rates: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    with FeedServer() as server:
        for _ in range(stage.runs):
            for contender in stage.contenders(PEERS):
                stage.reset()
                items = PEERS.get(contender, ITEMS)
                seconds = []
                for changed_every in (0, 100):
                    body = write_feed(
                        stage.folder / "feed.xml", items, changed_every=changed_every
                    ).read_bytes()
                    seconds.append(_import(stage, contender, server.serve("/feed.xml", body), items))
                rates[contender].append((items / seconds[0], items / seconds[1]))
    medians = {name: [median(column) for column in zip(*runs, strict=True)] for name, runs in rates.items()}
    ours = medians["jobmill"]
    table(
        ("contender", "first import", "Jobmill's lead", "1% changed", "Jobmill's lead"),
        (
            (name, f"{first:,.0f}", f"{ours[0] / first:.1f}x", f"{again:,.0f}", f"{ours[1] / again:.1f}x")
            for name, (first, again) in medians.items()
        ),
    )


def deferred_work(stage: Stage) -> None:
    """seconds from the request for a first import, with workers that also index and mirror it"""
    path = write_feed(stage.folder / "feed.xml", ITEMS)
    checks = {
        "imported": lambda: ImportLog.objects.filter(status="success").exists(),
        "searchable": lambda: Document.objects.count() == ITEMS,
        "mirrored": lambda: Listing.objects.count() == ITEMS and not mirror_status().due,
    }
    runs = []
    for _ in range(stage.runs):
        stage.reset()
        stage.jobmill.start("rundramatiq", "--processes", 2)
        wait_until(lambda: Worker.objects.count() == 2)
        operations.add(Feed(name="board", url=str(path), is_file=True))
        runs.append(_seconds_until_each(checks))
    table(list(checks), [[f"{median(run[name] for run in runs):.1f}" for name in checks]])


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


def _seconds_until_each(checks: Mapping[str, Callable[[], bool]]) -> dict[str, float]:
    started = time.monotonic()
    done: dict[str, float] = {}

    def all_done() -> bool:
        done.update({name: time.monotonic() - started for name in checks.keys() - done if checks[name]()})
        return len(done) == len(checks)

    wait_until(all_done)
    return done


def _import(stage: Stage, contender: str, url: str, items: int) -> float:
    if contender == "jobmill":
        return import_with_jobmill(stage, url, items)[0]
    result, _ = stage.measure(stage.command(contender, url))
    assert result["rows"] == items, result
    return float(result["seconds"])
