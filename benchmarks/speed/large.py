"""Pages, routes and a small import on a large database."""

import time
from collections import Counter, deque
from collections.abc import Iterator
from datetime import timedelta
from statistics import median, quantiles
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import requests
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.urls import resolve
from django.utils import timezone
from lxml import html

from benchmarks.speed.imports import import_with_jobmill
from benchmarks.speed.stage import Stage, table
from importer.listings.models import Listing
from scheduler.models import Task
from tests.filled.feed import write_feed
from tests.filled.large_database import fill
from tests.filled.vocabulary import WORDS

REQUESTS_EACH = 10
LINKS_OF_A_KIND = 3
GOAL_MILLISECONDS = 150
SEARCHES = (
    *("ref12345", "nowhere", "the", "C++", "node.js", "senior python engineer", "haskell nurse"),
    *(WORDS[rank] for rank in (100, 300, 600, 1_500, 3_000, 10_000)),
    *(
        '"data engineer"',
        '"machine learning"',
        '"of the"',
        '"flexible benefits"',
        f'"{WORDS[60]} {WORDS[70]}"',
    ),
    *("-senior", "-the", "the -and", '-"of the"', "rust OR haskell"),
)
FILTERS = (
    *("page=1", "limit=100", "page=22000", "page=44000", "status=closed", "status=all&page=25000"),
    *("source=feed_1", "source=feed_1&page=4000", "source=feed_150", "source=none"),
    *("category=engineering", "category=engineering&page=10000", "category=none"),
    *("remote=true&jobType=Contract", "minSalary=200000", "minSalary=9999999", "postedSince=2999-01-01"),
    *("company=company7", "company=none", "location=remote", "location=reykjavik"),
    *("search=the&page=200", "search=the&source=feed_150", "search=the&minSalary=9999999"),
    "search=python&remote=true&category=sales",
)
WHERES = (
    *("title:python", "title:(haskell nurse)", "title:dev*", "NOT title:engineer", 'company:"Company7"'),
    *("description:ref12345", f"description:{WORDS[300]} AND country:CA", f"{WORDS[3_000]} OR title:haskell"),
    *("age:<30d", "age:>89d AND seniority:entry", "near:Oslo~100 AND yearlySalary:>=150000EUR"),
    "title:(python OR django) AND country:(CA OR US) AND workplace:remote"
    ' AND NOT company:"Company1" AND age:<30d AND yearlySalary:>=120000',
)
# Each is asked of /api/jobs and of /api/jobs/facets.
SELECTIONS = (
    *("distinct=true", "country=US", "country=US&page=500", "country=KE&workplace=onsite", "region=US-NJ"),
    *("country=DE&country=FR&distinct=true", "workplace=hybrid&seniority=entry&jobType=Other"),
    *("near=Berlin", "near=New York&radiusKm=25&sort=distance", "near=Oslo&radiusKm=3000&sort=distance"),
    *("near=0,0", "minYearlySalary=120000&currency=CAD", "minYearlySalary=390000&currency=USD"),
    *(
        "sort=salary",
        "sort=salary&country=PL",
        "country=CA&workplace=remote&seniority=senior&minYearlySalary=120000",
    ),
    *("search=python&country=IS", "search=the&sort=relevance", "search=haskell nurse&sort=relevance"),
    *(urlencode({"where": where, "distinct": "true"}) for where in WHERES),
)


def large_database(stage: Stage) -> None:
    """1,000,000 listings, 100,000 import logs and 1,000,000 tasks"""
    on_empty = _small_imports(stage)
    stage.reset()
    fill(listings=1_000_000, logs=100_000, tasks=1_000_000)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")

    time_addresses(stage.serve()[1])

    on_large = _small_imports(stage)
    figures = (f"{1000 * on_empty:.0f}", f"{1000 * on_large:.0f}", f"{on_large / on_empty:.2f}x")
    table(("100 new items on an empty database, ms", "on this one", "ratio"), [figures])


def time_addresses(base: str) -> None:
    with _logged_in() as session:
        for kind, paths in (("admin page", _admin_paths(session, base)), ("API route", _api_paths())):
            timings = sorted((_milliseconds(session, base + path), path) for path in list(paths))
            slow = [(path, f"{took:.0f}") for took, path in reversed(timings) if took > GOAL_MILLISECONDS]
            typical = median(took for took, _ in timings)
            print(
                f"The median of {len(timings)} is {typical:.0f} ms, and {len(slow)} are over {GOAL_MILLISECONDS}:"
            )
            table((kind, "95th percentile"), slow)
            print()


def _small_imports(stage: Stage) -> float:
    paths = (write_feed(stage.folder / f"small{n}.xml", 100, first=100 * n) for n in range(3 * stage.runs))
    return median(import_with_jobmill(stage, str(path), 100)[0] for path in paths)


def _logged_in() -> requests.Session:
    client, session = Client(), requests.Session()
    client.force_login(User.objects.create_superuser("benchmark"))
    session.cookies[settings.SESSION_COOKIE_NAME] = client.cookies[settings.SESSION_COOKIE_NAME].value
    return session


def _admin_paths(session: requests.Session, base: str) -> Iterator[str]:
    """What a visitor reaches by links and by the first and last option of each filter, a few of each kind."""
    yield from (f"/admin/feeds/listing/?{urlencode({'q': text})}" for text in SEARCHES)
    yield from (f"/admin/feeds/listing/?{query}" for query in SELECTIONS)
    waiting, seen, kinds = deque(["/admin/"]), set(), Counter[object]()
    while waiting:
        address = urlsplit(path := waiting.popleft())
        names = frozenset(name for name, _ in parse_qsl(address.query))
        kind = (resolve(address.path).view_name, names)
        if path in seen or kinds[kind] >= LINKS_OF_A_KIND or len(names) > 2:
            continue
        seen.add(path)
        kinds[kind] += 1
        yield path
        page: Any = html.fromstring(session.get(base + path).content)
        page.make_links_absolute(path)
        waiting.extend(link for link in page.xpath("//a/@href") if link.startswith("/admin/"))
        for option in page.xpath(
            "//form[@method='get']//select/option[position() = 2 or position() = last()]"
        ):
            chosen = dict(parse_qsl(address.query)) | {option.getparent().name: option.get("value")}
            waiting.append(f"{address.path}?{urlencode(chosen)}")


def _api_paths() -> Iterator[str]:
    yield from (f"/api/jobs?{urlencode({'search': text})}" for text in SEARCHES)
    yield from (f"/api/jobs?{query}" for query in FILTERS)
    yield from (f"/api/{route}?{query}" for route in ("jobs", "jobs/facets") for query in SELECTIONS)
    yield f"/api/jobs?postedSince={timezone.localdate() - timedelta(days=30)}"
    yield from (
        f"/api/jobs/import-history?{query}" for query in ("page=1000", "source=feed_7", "status=failed")
    )
    yield from ("/api/jobs/stats", "/api/jobs/changes?cursor=500000", "/api/delivery/status")
    yield f"/api/jobs/{Listing.objects.active()[0].pk}"
    yield f"/api/tasks/{Task.objects.all()[0].pk}"


def _milliseconds(session: requests.Session, url: str) -> float:
    times = []
    for _ in range(REQUESTS_EACH):
        started = time.monotonic()
        session.get(url).raise_for_status()
        times.append(1000 * (time.monotonic() - started))
    return quantiles(times, n=20, method="inclusive")[-1]
