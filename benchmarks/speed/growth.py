"""Imports at the sizes where memory, the write lock or an upgrade could hurt."""

import json
import sys
import time
from pathlib import Path

from lxml import etree

from benchmarks.speed.feed import listings, write_feed
from benchmarks.speed.imports import ITEMS, import_with_jobmill
from benchmarks.speed.stage import Stage, table
from importer.listings import rederivation
from importer.listings.models import DerivationProgress, Listing
from tests.harness import ROOT

_JOBMILL = [sys.executable, str(ROOT / "manage.py")]
_PAID_ITEM = (
    "<job><title><![CDATA[{title}]]></title><referencenumber>{id}</referencenumber><url>{link}</url>"
    "<company><![CDATA[{company}]]></company><city><![CDATA[{location}]]></city><category>{category}</category>"
    "<description><![CDATA[{description}]]></description><cpc>0.25</cpc></job>\n"
)


def long_json(stage: Stage) -> None:
    """a first import of 200,000 items of JSON"""
    items, path = 10 * ITEMS, stage.folder / "feed.json"
    with path.open("w") as file:
        for number, listing in enumerate(listings(items)):
            file.write(("," if number else "[") + json.dumps(listing))
        file.write("]")
    names = ("id", "title", "link", "company", "location", "salary", "description")
    mapping = json.dumps({"format": "json", "fields": {name: name for name in names}})
    log, memory = stage.measure([*_JOBMILL, "import_feed", str(path), "--mapping", mapping, "--json"])
    assert log["newJobs"] == items, log
    _report(path, {"seconds": log["duration"] / 1000, "peak memory MB": memory})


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
    seconds = []
    for batches in ([[path] for path in paths], [paths]):
        stage.reset()
        started = time.monotonic()
        for batch in batches:
            commands = [stage.jobmill.start("import_feed", path) for path in batch]
            assert not any(command.wait() for command in commands)
        seconds.append(time.monotonic() - started)
    table(("in turn", "at once", "ratio"), [[f"{n:.1f}" for n in (*seconds, seconds[0] / seconds[1])]])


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


def _report(path: Path, figures: dict[str, float]) -> None:
    figures = {"file MB": path.stat().st_size / 1e6} | figures
    table(list(figures), [[f"{figure:,.1f}" for figure in figures.values()]])
    path.unlink()
