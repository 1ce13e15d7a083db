"""Grouping reads by index, so a listing costs the same however many are stored."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from importer.enrich.followers import followers
from importer.listings.changes import last_sequence
from tests.filled import large_database
from tests.importer.enrich.market import advert, catch_up, groups, put


@pytest.fixture
def filled(db, monkeypatch):
    monkeypatch.setattr(large_database, "DESCRIPTIONS", 5)
    large_database.fill(listings=10_000, logs=0, tasks=0)
    with connection.cursor() as cursor:
        cursor.execute("""
            UPDATE feeds_listing SET company_key = left(md5(id), 3), title_key = hashtext(title), posting = id;
            INSERT INTO enrich_match (first, second, evidence, score, reason)
                SELECT id, id, 2, 1, '' FROM feeds_listing;
            ANALYZE feeds_listing, feeds_copy, enrich_match""")
    followers()[0].move_to(last_sequence())


def statements_of_grouping():
    with CaptureQueriesContext(connection) as captured:
        catch_up()
    return [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]


def test_grouping_reads_no_whole_table(filled):
    for feed in "ab":
        put(feed, {"1": advert(), "2": advert("Chef", link=f"https://{feed}.example/?gh_jid=1")})
    statements = statements_of_grouping()
    with connection.cursor() as cursor:
        plan = "\n".join(
            line for sql in statements for (line,) in cursor.execute(f"EXPLAIN {sql}").fetchall()
        )
    for index in ("listing_by_company", "listing_posting", "match_first", "match_second"):
        assert index in plan, plan
    for table in ("feeds_listing", "feeds_copy", "enrich_match"):
        assert f"Seq Scan on {table}" not in plan, plan


def test_listings_with_no_candidate_cost_no_lock_no_write_and_no_text(db):
    put("a", {str(number): advert() for number in range(60)})
    put("b", {"1": advert("Chef")})
    work = "\n".join(statements_of_grouping())
    for costly in ("advisory", "UPDATE feeds_listing", 'INSERT INTO "enrich', "unnest"):
        assert costly not in work
    assert groups() == {}


def test_one_feed_alone_looks_for_no_neighbours(db):
    put("a", {str(number): advert() for number in range(3)})
    (sql,) = (sql for sql in statements_of_grouping() if "json_to_recordset" in sql)
    with connection.cursor() as cursor:
        plan = [line for (line,) in cursor.execute(f"EXPLAIN ANALYZE {sql}").fetchall()]
    (wanted,) = (line for line in plan if "Function Scan" in line)
    assert "never executed" in wanted
