"""A few listings that differ in every way that a selection can ask about."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from django.utils import timezone

from importer.listings import corrections
from importer.listings.models import Listing
from tests.listings import store


def paid(low, high, currency, period="year"):
    amounts = {"salary_min": Decimal(low), "salary_max": Decimal(high)}
    return amounts | {"salary_currency": currency, "salary_period": period}


def fill():
    """They are dated in this order, newest first, and each one's key is a word."""
    listings = {
        "toronto": (
            "Senior Python Developer",
            {
                "company": "Acme, Inc.",
                "location": "Remote (Toronto, Canada)",
                "tags": ["Django"],
            }
            | {"description": "<p>Kubernetes and marketing analytics.</p>", **paid(130_000, 150_000, "CAD")},
        ),
        "austin": (
            "DevOps Engineer",
            {
                "company": "Globex",
                "location": "Austin, TX (On-site)",
                "job_type": "Full-time",
            }
            | {"description": "<p>Python on call.</p>", "bid": {"cpc": 0.5}, **paid(110_000, 125_000, "USD")},
        ),
        "berlin": (
            "Data Analyst",
            {
                "company": "Initech",
                "location": "Berlin, Germany (Hybrid)",
                "category": "Data Science",
            }
            | {"extra": {"team": "Risk"}, "link": "https://jobs.example/a_1", **paid(50_000, 60_000, "EUR")},
        ),
        "potsdam": ("C++ Intern", {"location": "Potsdam, Germany", "postal_code": "14467", "feed": "other"}),
        "europe": ("Marketing Manager", {"company": "Acme Labs", "location": "Remote, Europe"}),
        "tokyo": ("Baker", {"location": "Tokyo, Japan; Paris, France", **paid(4_000_000, 5_000_000, "JPY")}),
        "nowhere": ("Python Tutor", {"posted_date": datetime(2020, 1, 31, 12, tzinfo=UTC)}),
        "closed": ("Python Closed", {"expires_at": datetime(2021, 1, 1, tzinfo=UTC)}),
        "hidden": ("Python Hidden", {}),
        "withheld": ("Python Withheld", {}),
    }
    ids = {}
    for place, (key, (title, fields)) in enumerate(listings.items()):
        posted = timezone.now() - timedelta(days=1 + 10 * place)
        ids[key] = store(title, key=key, **{"posted_date": posted} | fields).pk
    corrections.set_hidden([ids["hidden"]], True)
    Listing.objects.filter(pk=ids["withheld"]).update(withheld=True)
    Listing.objects.filter(pk=ids["europe"]).update(duplicate_of=ids["toronto"])
    also_at = [{"source": "board", "link": "https://jobs.example/europe"}]
    Listing.objects.filter(pk=ids["toronto"]).update(also_at=also_at)
    return ids


def keys(selection):
    """Every way of asking must agree."""
    rows = list(selection.listings().values_list("pk", "source_id"))
    ids = [pk for pk, _ in rows]
    page = selection.page(0, 50)
    assert (page.ids, page.total.count, page.total.is_exact) == (ids, len(ids), True)
    assert selection.among(Listing.objects.values_list("pk", flat=True)) == set(ids)
    return " ".join(key for _, key in rows)
