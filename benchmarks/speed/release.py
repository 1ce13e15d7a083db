"""Today's imports beside those of the last release. Both are driven only by their commands."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from django.conf import settings
from pymongo import MongoClient

from benchmarks.speed.imports import ITEMS
from benchmarks.speed.stage import Stage, administer, table, wait_until
from scheduler.store.sql import fetch_value
from tests.filled.feed import write_feed, write_second_feed
from tests.harness import ROOT, Jobmill
from tests.releases.history import RELEASES, Released, unpack

_IS_GROUPED = """
    SELECT count(*) FROM followers_position
    WHERE name = 'groups' AND cursor = (SELECT max(sequence) FROM feeds_listing)"""


def against_release(stage: Stage) -> None:
    """seconds for a first import and one with 1% changed, as whole commands, beside the last release"""
    runs: defaultdict[str, list[list[float]]] = defaultdict(list)
    for name, jobmill in _fresh_installations(stage):
        runs[name].append([])
        for changed_every in (0, 100):
            path = write_feed(stage.folder / "feed.xml", ITEMS, changed_every=changed_every)
            started, busy = time.monotonic(), _processor_seconds()
            (log,) = jobmill.json("import_feed", path)
            assert log["totalImported"] == (ITEMS // changed_every if changed_every else ITEMS), log
            runs[name][-1] += [
                log["duration"] / 1000,
                time.monotonic() - started,
                _processor_seconds() - busy,
            ]
    _report(("first import", "as a command", "processor", "1% changed", "as a command", "processor"), runs)


def deferred_work(stage: Stage) -> None:
    """seconds from the request for a first import, where a second feed has a fifth of its jobs already"""
    board = write_feed(stage.folder / "feed.xml", ITEMS)
    second = write_second_feed(stage.folder / "second.xml", ITEMS)
    runs: defaultdict[str, list[list[float]]] = defaultdict(list)
    for name, jobmill in _fresh_installations(stage):
        jobmill.start("rundramatiq", "--processes", 2)
        wait_until(lambda: fetch_value("SELECT count(*) FROM scheduler_worker") == 2)
        _add_and_wait(jobmill, second, ITEMS // 5, has_groups=name == "today")
        runs[name].append(_add_and_wait(jobmill, board, ITEMS + ITEMS // 5, has_groups=name == "today"))
        if name == "today":
            duplicates = fetch_value("SELECT count(duplicate_of) FROM feeds_listing")
    _report(("imported", "searchable", "grouped", "mirrored", "processor"), runs)
    print(f"\n{duplicates:,} of {ITEMS // 5:,} duplicates were found. The release has no groups.")


def _fresh_installations(stage: Stage) -> Iterator[tuple[str, Jobmill]]:
    sources = {"today": ROOT, RELEASES[-1][:7]: unpack(RELEASES[-1], stage.folder / "release")}
    for _ in range(stage.runs):
        for name, source in sources.items():
            stage.reset()
            administer("DROP DATABASE jobmill WITH (FORCE)", "CREATE DATABASE jobmill")
            jobmill = Released(source, stage.folder, **stage.jobmill.env | {"JOBMILL_ACTOR_MODULES": ""})
            jobmill.started = stage.jobmill.started  # The stage ends these.
            jobmill.run("migrate")
            yield name, jobmill


def _add_and_wait(jobmill: Jobmill, path: Path, stored: int, *, has_groups: bool) -> list[float]:
    def is_imported() -> bool:
        return bool(
            fetch_value(
                "SELECT count(*) FROM feeds_importlog WHERE status = 'success' AND source = %(name)s",
                name=path.stem,
            )
        )

    def is_grouped() -> bool:
        return is_imported() and (not has_groups or bool(fetch_value(_IS_GROUPED)))

    def is_mirrored() -> bool:
        if not is_grouped():
            return False
        is_duplicate = {"duplicateOf": {"$type": "string"}}
        duplicates = fetch_value("SELECT count(duplicate_of) FROM feeds_listing") if has_groups else 0
        return jobs.estimated_document_count() == stored and jobs.count_documents(is_duplicate) == duplicates

    checks = {
        "imported": is_imported,
        "searchable": lambda: is_imported() and fetch_value("SELECT count(*) FROM search_document") == stored,
        "grouped": is_grouped,
        "mirrored": is_mirrored,
    }
    with MongoClient[Any](settings.MONGODB_URI) as mongodb:
        jobs = mongodb[settings.MONGODB_DB].jobs
        jobmill.run("feeds", "add", path, "--name", path.stem)
        busy = _processor_seconds()
        return [*_seconds_until_each(checks), _processor_seconds() - busy]


def _seconds_until_each(checks: Mapping[str, Callable[[], bool]]) -> list[float]:
    started = time.monotonic()
    done: dict[str, float] = {}

    def all_done() -> bool:
        done.update({name: time.monotonic() - started for name in checks.keys() - done if checks[name]()})
        return len(done) == len(checks)

    wait_until(all_done)
    return [done[name] for name in checks]


def _processor_seconds() -> float:
    """Of the whole machine, so that the servers' share counts."""
    times = psutil.cpu_times()
    return times.user + times.system


def _report(headings: tuple[str, ...], runs: Mapping[str, list[list[float]]]) -> None:
    rows = (
        (name, *(f"{median(column):.2f}" for column in zip(*rows, strict=True)))
        for name, rows in runs.items()
    )
    table(("version", *headings), rows)
