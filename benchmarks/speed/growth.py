"""Imports at the sizes where memory, the write lock or an upgrade could hurt."""

import json
import sys
import time
from pathlib import Path
from statistics import mean

from django.db import connection
from lxml import etree

from benchmarks.speed.imports import ITEMS, import_with_jobmill
from benchmarks.speed.stage import Stage, table
from importer.feeds.importing.intake import BATCH
from importer.listings import rederivation
from importer.listings.models import DerivationProgress, Listing
from importer.listings.store.lock import LOCK_ID
from tests.filled.feed import listings, write_feed
from tests.harness import ROOT

_JOBMILL = [sys.executable, str(ROOT / "manage.py")]
_PAID_ITEM = (
    "<job><title><![CDATA[{title}]]></title><referencenumber>{id}</referencenumber><url>{link}</url>"
    "<company><![CDATA[{company}]]></company><city><![CDATA[{location}]]></city><category>{category}</category>"
    "<description><![CDATA[{description}]]></description><cpc>0.25</cpc></job>\n"
)


def long_json(stage: Stage) -> None:
    """a first import of 200,000 items of JSON, with the helper process and without"""
    items, path = 10 * ITEMS, stage.folder / "feed.json"
    with path.open("w") as file:
        for number, listing in enumerate(listings(items)):
            file.write(("," if number else "[") + json.dumps(listing))
        file.write("]")
    names = ("id", "title", "link", "company", "location", "salary", "description")
    mapping = json.dumps({"format": "json", "fields": {name: name for name in names}})
    command = [*_JOBMILL, "import_feed", str(path), "--mapping", mapping, "--json"]
    figures: dict[str, float] = {}
    for suffix, has_helper in (("", "true"), (" without", "false")):
        stage.reset()
        log, memory = stage.measure(command, IMPORT_HELPER=has_helper)
        assert log["newJobs"] == items, log
        figures |= {f"seconds{suffix}": log["duration"] / 1000, f"peak memory MB{suffix}": memory}
    _report(path, figures)


def paid_feed(stage: Stage) -> None:
    """a first import of 1,000,000 items of XML, of which the feed's rules keep 2%"""
    items, path = 50 * ITEMS, stage.folder / "paid.xml"
    with path.open("w") as file:
        file.write("<source>")
        for number, listing in enumerate(listings(items, blocks=5)):
            file.write(_PAID_ITEM.format_map(listing | {"category": "Other" if number % 50 else "Wanted"}))
        file.write("</source>")
    started = time.monotonic()
    for _, job in etree.iterparse(str(path), tag="job"):
        job.clear()
    bare = time.monotonic() - started
    log, memory = stage.measure(
        [*_JOBMILL, "import_feed", str(path), "--include", "category:wanted", "--json"]
    )
    assert (log["newJobs"], log["totalFetched"]) == (items // 50, items), log
    seconds = log["duration"] / 1000
    _report(path, {"lxml alone": bare, "seconds": seconds, "ratio": seconds / bare, "peak memory MB": memory})


def feeds_at_once(stage: Stage) -> None:
    """two feeds of 20,000 items as whole commands, one after the other and then at once"""
    paths = [write_feed(stage.folder / f"feed{n}.xml", ITEMS, first=n * ITEMS) for n in range(2)]
    rows = []
    for name, rounds in (("in turn", [[path] for path in paths]), ("at once", [paths])):
        stage.reset()
        started, is_held = time.monotonic(), []
        for together in rounds:
            commands = [stage.jobmill.start("import_feed", path) for path in together]
            while any(command.poll() is None for command in commands):
                is_held.append(_is_lock_held())
                time.sleep(0.02)
            assert not any(command.returncode for command in commands)
        seconds, share = time.monotonic() - started, mean(is_held)
        batches = 2 * ITEMS / BATCH
        rows.append((name, f"{seconds:.1f}", f"{share:.0%}", f"{1000 * seconds * share / batches:.0f}"))
    table(("feeds", "seconds", "the write lock is held", "ms a batch"), rows)


def deriving_again(stage: Stage) -> None:
    """deriving 100,000 stored listings again, when nothing differs and when every one does"""
    items = 5 * ITEMS
    import_with_jobmill(stage, str(write_feed(stage.folder / "feed.xml", items)), items)
    rows = []
    for differs in ("none", "all"):
        if differs == "all":
            Listing.objects.update(seniority="mid", places=[])
        DerivationProgress.objects.update(version=0, next_version=0)
        started, batches = time.monotonic(), 1
        while rederivation.derive_next_batch():
            batches += 1
        seconds = time.monotonic() - started
        rows.append((differs, f"{seconds:.1f}", f"{items / seconds:,.0f}", f"{1000 * seconds / batches:.0f}"))
    table(("differing", "seconds", "listings a second", "ms with the lock, a batch"), rows)


def _is_lock_held() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = %s", [LOCK_ID % 2**32])
        return bool(cursor.rowcount)


def _report(path: Path, figures: dict[str, float]) -> None:
    figures = {"file MB": path.stat().st_size / 1e6} | figures
    table(list(figures), [[f"{figure:,.1f}" for figure in figures.values()]])
    path.unlink()
