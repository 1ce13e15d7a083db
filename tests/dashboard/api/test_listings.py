from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.db import connection

from dashboard.api.routes import listings as route
from importer.feeds import operations
from importer.listings import corrections
from importer.search import query
from tests.listings import feed_named, store


def day(number):
    return datetime(2024, 1, number, tzinfo=UTC)


@pytest.fixture
def titles(data):
    return lambda **parameters: " ".join(each["title"] for each in data("jobs", **parameters)["jobs"])


def test_filters(titles):
    pay = {"salary_min": Decimal(50), "salary_currency": "EUR", "salary_period": "hour"}
    store("Baker", posted_date=day(1), category="Food", company="Crumb & Co", remote=False, **pay)
    store(
        "Coder", posted_date=day(3), category="IT", job_type="Contract", remote=True, salary_max=Decimal(90)
    )
    store("Diver", posted_date=day(2), location="São Paulo, Brazil", link="https://careers.example/1")
    store("Diver", feed="other", location="São Paulo, Brazil", link="https://careers.example/1")
    store("Undated", feed="other")
    store("Closed", posted_date=day(4), expires_at=day(5))
    corrections.set_hidden([store("Hidden").pk], True)

    assert titles() == titles(page="", category="", source="", search=" ") == "Undated Coder Diver Baker"
    assert titles(category="food") == titles(company="crumb") == titles(salaryCurrency="eur") == "Baker"
    assert titles(jobType="contract") == titles(remote="true") == titles(minSalary="50.5") == "Coder"
    assert titles(remote="false") == "Undated Diver Baker"
    assert titles(minSalary=50) == "Coder Baker"
    assert titles(minSalary=50, salaryPeriod="hour") == "Baker"
    assert titles(source="other") == "Undated Diver"
    assert titles(location="sao paulo") == titles(source="other", search="-undated") == "Diver"
    assert (
        titles(postedSince="2024-01-03") == titles(postedSince="2024-01-02T01:00:01+01:00") == "Undated Coder"
    )
    assert titles(status="closed") == titles(status="all", search="closed OR hidden") == "Closed"
    assert titles(source="none") == titles(category="Foo") == titles(search="closed") == ""


@pytest.mark.parametrize("filters", [{}, {"source": "other"}, {"search": "role"}])
def test_pages_hold_each_listing_once_even_when_dates_tie(data, filters):
    stored = []
    for number in range(7):
        fields = {"posted_date": day(1 + number // 3), "link": f"https://careers.example/{number}"}
        for feed in ("board", "other")[number % 2 :]:
            listing = store(f"Role {number}", feed=feed, **fields)
        stored.insert(0, listing.pk)
    pages = [data("jobs", page=page, limit=2, **filters) for page in (1, 2, 3, 4, 10**30)]
    assert [each["_id"] for page in pages for each in page["jobs"]] == stored
    assert pages[-1] == {"jobs": [], "total": 7, "page": 10**30, "totalPages": 4}


def test_a_capped_count_says_so(data, monkeypatch):
    monkeypatch.setattr(query, "MOST_RESULTS", 2)
    monkeypatch.setattr(query, "MOST_CHECKED", 2)
    for number in range(3):
        store(f"Role {number}")
    assert data("jobs", search="role").items() >= {"total": 2, "totalCapped": True}.items()


def test_a_search_that_runs_too_long_is_stopped(api, monkeypatch):
    monkeypatch.setattr(route, "SEARCH_TIME_LIMIT", "50ms")
    monkeypatch.setattr(
        route, "first_matches", lambda *_, **__: connection.cursor().execute("SELECT pg_sleep(60)")
    )
    response = api.get("/api/jobs?search=slow")
    assert (response.status_code, response.json()["error"][:26]) == (400, "This search takes too long")


def test_one_listing_until_it_is_hidden(api, data):
    listing = store("Closed", expires_at=day(5), salary_min=Decimal("12.50"))
    shown = {"_id": listing.pk, "isActive": False, "expiresAt": "2024-01-05T00:00:00Z", "salaryMin": 12.5}
    assert data(f"jobs/{listing.pk}").items() >= shown.items()
    corrections.set_hidden([listing.pk], True)
    assert api.get(f"/api/jobs/{listing.pk}").status_code == 404


def test_changes_tell_of_new_changed_closed_hidden_and_removed_listings(data):
    stored = [
        store("Changed"),
        store("Closed"),
        store("Hidden"),
        store("Removed", feed="other"),
        store("Same"),
    ]
    start = data("jobs/changes", cursor="")
    assert [change["job"]["_id"] for change in start["changes"]] == [listing.pk for listing in stored]
    store("Changed", company="Acme")
    store("Closed", expires_at=day(1))
    corrections.set_hidden([stored[2].pk], True)
    operations.remove(feed_named("other"))

    first = data("jobs/changes", cursor=start["cursor"], limit=2)
    assert [(c["job"]["company"], c["job"]["isActive"]) for c in first["changes"]] == [
        ("Acme", True),
        (None, False),
    ]
    rest = data("jobs/changes", cursor=first["cursor"])
    assert rest["changes"] == [{"_id": listing.pk, "removed": True, "job": None} for listing in stored[2:4]]
    assert (first["hasMore"], rest["hasMore"]) == (True, False)
