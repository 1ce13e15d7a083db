from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.db import connection

from dashboard.api.routes import listings as route
from importer.listings import corrections
from importer.listings.models import Listing
from importer.search import query, selection
from importer.search.results import matches
from tests.importer.search import board
from tests.listings import store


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
        selection, "first_matches_of", lambda *_, **__: connection.cursor().execute("SELECT pg_sleep(60)")
    )
    response = api.get("/api/jobs?search=slow")
    assert (response.status_code, response.json()["error"][:26]) == (400, "This search takes too long")


def test_one_listing_until_it_is_hidden(api, data):
    listing = store("Closed", expires_at=day(5), salary_min=Decimal("12.50"))
    shown = {"_id": listing.pk, "isActive": False, "expiresAt": "2024-01-05T00:00:00Z", "salaryMin": 12.5}
    assert data(f"jobs/{listing.pk}").items() >= shown.items()
    corrections.set_hidden([listing.pk], True)
    assert api.get(f"/api/jobs/{listing.pk}").status_code == 404


def test_a_repeated_parameter_means_any_and_an_unknown_one_is_warned_of(api, data, titles):
    board.fill()
    assert titles(country=["CA", "JP"], sort="salary") == "Senior Python Developer Baker"
    assert "warnings" not in data("jobs", where="title:baker", distinct="true", page=1)
    for path in ("jobs", "jobs/facets"):
        assert data(path, contry="DE", limit=5)["warnings"] == [
            'The unknown parameter "contry" was ignored. Did you mean "country"?'
        ]
    assert api.get("/api/jobs", {"where": "a titel:b"}).json()["error"] == (
        'Invalid where: At character 3: there is no field "titel". Did you mean "title"?'
    )


def test_facets_count_the_listings_that_pass_the_filters(data):
    board.fill()
    assert data("jobs/facets", near="Berlin", search="analyst OR intern") == {
        "country": [{"value": "DE", "count": 2}],
        "workplace": [{"value": "hybrid", "count": 1}],
        "seniority": [{"value": "intern", "count": 1}],
        "jobType": [],
        "company": [{"value": "Initech", "count": 1}],
        "source": [{"value": "board", "count": 1}, {"value": "other", "count": 1}],
    }


def test_an_estimate_says_so(data, monkeypatch):
    board.fill()
    sample = matches.Sample(Listing.objects.active(), hits=7, first=[], share=0.001)
    monkeypatch.setattr(matches.Matches, "sample", sample)
    assert data("jobs", distinct="true", limit=2).items() >= {"total": 7000, "totalApproximate": True}.items()
    assert data("jobs/facets")["approximate"] is True


def test_a_bid_needs_a_token(client, data, redis, settings):
    settings.API_PUBLIC_LISTINGS = True
    paid = board.fill()["austin"]
    assert data(f"jobs/{paid}")["bid"] == data("jobs", where="bid.cpc:>0")["jobs"][0]["bid"] == {"cpc": 0.5}
    for path in ("jobs", f"jobs/{paid}", "jobs/facets"):
        response = client.get(f"/api/{path}")
        assert (response.status_code, "bid" in response.text) == (200, False)
    for query_string in ("jobs?where=bid.cpc:>0", "jobs/facets?where=bid:*", "jobs?status=hidden"):
        assert client.get(f"/api/{query_string}").status_code == 400


@pytest.mark.parametrize("name", ["minSalary", "minYearlySalary"])
def test_an_amount_is_read_however_it_is_written(titles, name):
    store("Paid", salary_min=Decimal(50_000), salary_period="year")
    for amount in ("0e-999999", "0e999999", "0e-99999999", "-0", "5e4", "1." + "0" * 20_000):
        assert titles(**{name: amount}) == "Paid"
