"""Today's import beside that of the last release."""

import sys
import time
from collections import defaultdict
from statistics import median

import psutil

from benchmarks.speed.feed import write_feed
from benchmarks.speed.stage import Stage, administer, table
from tests.harness import ROOT
from tests.releases.history import RELEASES, unpack

ITEMS = 20_000


def against_release(stage: Stage) -> None:
    """seconds for a first import and one with 1% changed, as whole commands, beside the last release"""
    sources = {"today": ROOT, RELEASES[-1][:7]: unpack(RELEASES[-1], stage.folder / "release")}
    runs: defaultdict[str, list[list[float]]] = defaultdict(list)
    for _ in range(stage.runs):
        for name, source in sources.items():
            stage.reset()
            administer("DROP DATABASE jobmill WITH (FORCE)", "CREATE DATABASE jobmill")
            jobmill = [sys.executable, str(source / "manage.py")]
            stage.measure([*jobmill, "migrate", "-v0"])
            runs[name].append([])
            for changed_every in (0, 100):
                path = write_feed(stage.folder / "feed.xml", ITEMS, changed_every=changed_every)
                started, busy = time.monotonic(), _processor_seconds()
                log, _ = stage.measure([*jobmill, "import_feed", str(path), "--json"])
                assert log["totalImported"] == (ITEMS // changed_every if changed_every else ITEMS), log
                runs[name][-1] += [
                    log["duration"] / 1000,
                    time.monotonic() - started,
                    _processor_seconds() - busy,
                ]
    table(
        ("version", "first import", "as a command", "processor", "1% changed", "as a command", "processor"),
        (
            (name, *(f"{median(column):.2f}" for column in zip(*rows, strict=True)))
            for name, rows in runs.items()
        ),
    )


def _processor_seconds() -> float:
    """Of the whole machine, so that PostgreSQL's share counts."""
    times = psutil.cpu_times()
    return times.user + times.system
