"""Fills an empty database with made-up listings, import logs and finished tasks, in SQL.

    JOBMILL_HOME=/var/tmp/large python -m tests.filled.large_database [--listings N] [--logs N] [--tasks N]

A million listings take about 10 GB. Their feeds are paused, and nothing is left for the search index to do.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import django
from django.db import connection, transaction

from tests.filled import vocabulary

FEEDS = 200
DESCRIPTIONS = 20_000
TABLES = (
    "feeds_listing",
    "feeds_copy",
    "search_document",
    "feeds_importlog",
    "scheduler_task",
    "scheduler_attempt",
)

# Cubing a uniform number makes the first choices common and the last ones rare.
_HELPERS = """
    CREATE FUNCTION pg_temp.skewed(choices int) RETURNS int LANGUAGE sql
    RETURN 1 + floor(choices * random() ^ 3);
    CREATE FUNCTION pg_temp.pick(choices text[]) RETURNS text LANGUAGE sql
    RETURN choices[1 + floor(cardinality(choices) * random() ^ 3)];
    SELECT setseed(0.5)"""

# Jobmill reads each location and each level once, and the listings take their places and seniority from that.
_MEANINGS = """
    CREATE TEMPORARY TABLE locations ON COMMIT DROP AS SELECT * FROM jsonb_to_recordset(%(locations)s)
        AS read (n int, location text, currency text, places jsonb, areas text[], workplace text, remote bool);
    CREATE TEMPORARY TABLE levels ON COMMIT DROP AS SELECT * FROM jsonb_to_recordset(%(levels)s)
        AS read (n int, level text, seniority text)"""

# Listings share these, so that each is split into words only once.
_DESCRIPTIONS = """
    CREATE TEMPORARY TABLE descriptions ON COMMIT DROP AS
    SELECT n, html, search_description(html) AS words FROM unnest(%(texts)s::text[]) WITH ORDINALITY AS t (html, n);
    ALTER TABLE descriptions ADD PRIMARY KEY (n)"""

# Runs of 100 share a feed, as after an import. One in ten is closed, one in twenty is in two feeds, and one
# in ten is a duplicate of a listing in the run before.
_LISTINGS = """
    INSERT INTO feeds_listing (
        id, title, description, company, location, job_type, category, salary, salary_min, salary_max,
        salary_yearly_min, salary_yearly_max, salary_currency, salary_period, salary_origin, remote, places, areas,
        workplace, seniority, link, source_id, external_id, posted_date, source, sources, duplicate_of,
        is_active, hidden, created_at, updated_at, match_key, company_key, title_key)
    SELECT lpad(to_hex(l.n), 24, '0'), level || ' ' || role,
        (SELECT html FROM descriptions AS d WHERE d.n = 1 + l.n %% %(pool)s) || '<p>ref' || l.n || '</p>',
        company, location, job_type, category, currency || ' ' || pay || ' - ' || pay * 13 / 10 || ' a year',
        pay, pay * 1.3, pay, pay * 1.3, CASE WHEN pay > 0 THEN currency END, CASE WHEN pay > 0 THEN 'year' END,
        CASE WHEN pay > 0 THEN 'feed' END, remote, places, areas, workplace, seniority,
        'https://feeds.example/listings/' || l.n, l.n, l.n,
        date_trunc('second', created - random() * interval '3 days'), 'feed_' || feed,
        CASE WHEN l.n %% 20 = 1 THEN ARRAY['feed_' || feed, 'feed_' || feed %% %(feeds)s + 1]
            ELSE ARRAY['feed_' || feed] END,
        CASE WHEN l.n %% 10 = 3 AND l.n > 101 THEN lpad(to_hex(l.n - 101), 24, '0') END,
        l.n %% 10 <> 0, l.n %% 1000 = 7, created, created, decode(md5('m' || l.n), 'hex'),
        lower(company), hashtextextended(level || role, 0)
    FROM (
        SELECT n, feed, now() - (%(listings)s - n) * interval '90 days' / %(listings)s AS created,
            pg_temp.skewed(%(level_count)s) AS level_n, pg_temp.skewed(%(location_count)s) AS location_n,
            pg_temp.pick(%(skills)s) || ' ' || pg_temp.pick(%(roles)s) AS role,
            'Company' || pg_temp.skewed(20000) AS company,
            pg_temp.pick(%(job_types)s) AS job_type, pg_temp.pick(%(categories)s) AS category,
            CASE WHEN random() < 0.4 THEN 1000 * (30 + pg_temp.skewed(200)) END AS pay
        FROM (SELECT run, pg_temp.skewed(%(feeds)s) AS feed FROM generate_series(1, %(listings)s, 100) AS run) AS runs,
            generate_series(run, least(run + 99, %(listings)s)) AS n) AS l,
        LATERAL (SELECT * FROM levels WHERE n = level_n LIMIT 1) AS its_level,
        LATERAL (SELECT * FROM locations WHERE n = location_n LIMIT 1) AS its_location"""

_COPIES = """
    INSERT INTO feeds_copy (feed_id, listing_id, key, digest, is_open, said)
    SELECT feed.id, listing.id, match_key, match_key, is_active, jsonb_strip_nulls(jsonb_build_object(
        'id', source_id, 'title', title, 'company', company, 'location', location, 'job_type', job_type,
        'category', category, 'salary', salary, 'link', link, 'posted_date', posted_date))
    FROM feeds_listing AS listing, unnest(sources) AS carrier JOIN feeds_feed AS feed ON name = carrier;
    UPDATE feeds_feed SET open_listings = open
    FROM (SELECT feed_id, count(*) AS open FROM feeds_copy WHERE is_open GROUP BY 1) AS counted WHERE id = feed_id"""

_DOCUMENTS = """
    INSERT INTO search_document (id, words, digest)
    SELECT id, search_heading(title, company, location)
        || (SELECT words FROM descriptions WHERE n = 1 + source_id::int %% %(pool)s)
        || ('ref' || source_id || ':1')::tsvector, 0
    FROM feeds_listing;
    DELETE FROM search_progress;
    INSERT INTO search_progress SELECT 1, max(sequence) FROM feeds_listing;
    DELETE FROM followers_position;
    INSERT INTO followers_position SELECT 'groups', max(sequence) FROM feeds_listing"""

_LOGS = """
    INSERT INTO feeds_importlog (
        id, source, url, timestamp, updated_at, status, error_message, not_modified, failed_details,
        new, updated, unchanged, duplicate, filtered, failed, closed, duration)
    SELECT lpad(to_hex(n), 24, '0'), 'feed_' || feed, 'https://feeds.example/' || feed, at, at,
        CASE WHEN ok THEN 'success' ELSE 'failed' END, CASE WHEN NOT ok THEN 'The server answered 503.' END,
        false, '[]', ok::int * (n %% 20), ok::int * (n %% 3), ok::int * 80, 0, 0, 0, ok::int * (n %% 2), 200 + n %% 3000
    FROM generate_series(1, %(logs)s) AS n, LATERAL (
        SELECT 1 + n %% %(feeds)s AS feed, n %% 47 > 0 AS ok,
            now() - (%(logs)s - n) * interval '60 days' / %(logs)s AS at) AS log;
    INSERT INTO feeds_importtotal (
        source, day, imports, failed_imports, new, updated, unchanged, duplicate, filtered, failed, closed, duration)
    SELECT source, timestamp::date, count(*), count(error_message), sum(new), sum(updated), sum(unchanged),
        0, 0, 0, sum(closed), sum(duration)
    FROM feeds_importlog GROUP BY 1, 2"""

_TASKS = """
    INSERT INTO scheduler_task (
        id, actor, queue, encoded_message, state, created_at, run_at, started_at, finished_at, attempts, worker, error)
    SELECT id, 'import_feed', 'imports', json_build_object(
            'queue_name', 'imports', 'actor_name', 'import_feed', 'args', ARRAY['feed_' || 1 + n %% %(feeds)s],
            'kwargs', '{}'::json, 'options', '{}'::json, 'message_id', id, 'message_timestamp', 0),
        CASE WHEN ok THEN 'SUCCEEDED' ELSE 'FAILED' END, at, at, at, at + interval '0.4 s', 1, 'worker-' || n %% 4,
        CASE WHEN ok THEN '' ELSE 'The server answered 404.' END
    FROM generate_series(1, %(tasks)s) AS n, LATERAL (
        SELECT md5(n::text)::uuid AS id, n %% 500 > 0 AS ok,
            now() - (%(tasks)s - n) * interval '6 days' / %(tasks)s AS at) AS task;
    INSERT INTO scheduler_attempt (task_id, worker, started_at, finished_at, outcome, error, traceback)
    SELECT id, worker, started_at, finished_at, lower(state), error, '' FROM scheduler_task;
    INSERT INTO scheduler_attempttotal (hour, actor, outcome, attempts, seconds)
    SELECT date_trunc('hour', finished_at), actor, lower(state), count(*), count(*) * 0.4
    FROM scheduler_task GROUP BY 1, 2, 3"""


def fill(listings: int, logs: int, tasks: int) -> None:
    """All or nothing. Run ANALYZE afterwards."""
    pool = min(listings, DESCRIPTIONS)
    values = {"listings": listings, "logs": logs, "tasks": tasks, "feeds": FEEDS, "pool": pool}
    counts = {"level_count": len(vocabulary.FIELDS["levels"]), "location_count": len(vocabulary.LOCATIONS)}
    texts = {"texts": vocabulary.descriptions(pool)}
    with transaction.atomic():
        _add_feeds()
        _run("Places", f"{_HELPERS}; {_MEANINGS}; SET LOCAL maintenance_work_mem = '1GB'", _meanings())
        _run("Descriptions", _DESCRIPTIONS, texts)
        with _indexes_built_afterwards():
            _run("Listings", _LISTINGS, values | counts | vocabulary.FIELDS)
            _run("Copies", _COPIES)
            _run("Search documents", _DOCUMENTS, values)
            _run("Import logs", _LOGS, values)
            _run("Tasks", _TASKS, values)


def _add_feeds() -> None:
    from importer.feeds.models import Feed

    names = {f"feed_{n}": f"https://feeds.example/{n}" for n in range(1, FEEDS + 1)}
    settings = {"interval": timedelta(hours=1), "paused": True}
    Feed.objects.bulk_create(Feed(name=name, url=url, **settings) for name, url in names.items())


def _meanings() -> dict[str, str]:
    from importer.fields import ListingFields, wire_fields
    from importer.normalise.inference import infer
    from importer.reading.raw import RawListing

    def read(title: str, location: str | None = None) -> dict[str, object]:
        fields = ListingFields(source_id="", title=title, location=location)
        infer(fields, RawListing(), None, ())
        return wire_fields(fields)

    locations = [read("Engineer", text) | {"currency": currency} for text, currency in vocabulary.LOCATIONS]
    levels = [read(f"{level} Engineer") | {"level": level} for level in vocabulary.FIELDS["levels"]]
    return {
        name: json.dumps([row | {"n": n} for n, row in enumerate(rows, start=1)])
        for name, rows in (("locations", locations), ("levels", levels))
    }


@contextmanager
def _indexes_built_afterwards() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
            WHERE indrelid = ANY(%s::regclass[]) AND NOT indisunique""",
            [list(TABLES)],
        )
        indexes = dict(cursor.fetchall())
        cursor.execute(f"SET CONSTRAINTS ALL IMMEDIATE; DROP INDEX {', '.join(indexes)}")
    yield
    _run("Indexes", ";".join(indexes.values()))


def _run(step: str, sql: str, values: dict[str, Any] | None = None) -> None:
    started = time.monotonic()
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
    print(f"{step}: {time.monotonic() - started:.0f} s", file=sys.stderr)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from config.local import startup
    from importer.listings.models import Listing
    from scheduler.process.console import positive_int

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in {"listings": 1_000_000, "logs": 100_000, "tasks": 1_000_000}.items():
        parser.add_argument(f"--{name}", type=positive_int, default=default)
    sizes = vars(parser.parse_args())
    startup.prepare("large_database", with_mongodb=False)
    if Listing.objects.exists():
        sys.exit("This database has listings already. Set JOBMILL_HOME to a new folder.")
    fill(**sizes)
    _run("Statistics", "VACUUM ANALYZE")


if __name__ == "__main__":
    main()
