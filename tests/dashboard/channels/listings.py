"""Listings for the tests of a channel's files."""

from datetime import UTC, datetime
from decimal import Decimal

from tests.listings import store

FILES = ("rss.xml", "feed.json", "indeed.xml", "jobs.csv", "sitemap.xml")
OF_LISTINGS = FILES[:4]
# It would end a CDATA section, an attribute, a cell or a script, if it were not kept as text.
AWKWARD = """Cook ]]> & "Zoë"; a < b, 'c' \\ 🍳"""


def full():
    return store(
        "Head Cook",
        key="full",
        description="<p>Soups &amp; stews.</p>\n<ul><li>Mornings</li></ul>",
        company="Marrow & Finch",
        company_logo="https://marrow.example/logo.png",
        location="Austin, TX (Hybrid)",
        postal_code="78701",
        job_type="Full-time",
        category="Kitchen",
        tags=["soup", "stew"],
        salary_min=Decimal("25.50"),
        salary_max=Decimal(30),
        salary_currency="USD",
        salary_period="hour",
        link="https://marrow.example/jobs/1?a=1&b=2",
        apply_link="https://marrow.example/apply/1",
        posted_date=datetime(2020, 3, 4, 9, 30, tzinfo=UTC),
        expires_at=datetime(2099, 1, 2, 12, tzinfo=UTC),
        extra={"shift": "early"},
        bid={"cpc": 0.4242},
    )


def bare():
    return store("Cook", key="bare")


def awkward():
    return store(AWKWARD, key="awkward", company="=1+1", category=AWKWARD, description="<p>a ]]&gt; b</p>")
