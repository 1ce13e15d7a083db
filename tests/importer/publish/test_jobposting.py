import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from lxml import html

from importer.listings.models import Listing
from importer.publish import jobposting
from tests.dashboard.channels.listings import bare, full
from tests.dashboard.channels.test_reading_back import read
from tests.listings import store

pytestmark = pytest.mark.django_db


def script(listing):
    return jobposting.as_script(jobposting.job_posting(listing.as_json()))


def posting(listing):
    return json.loads(script(listing))


def test_a_listing_has_schema_orgs_properties_as_google_reads_them():
    listing = full()
    address = {
        "addressLocality": "Austin",
        "addressRegion": "TX",
        "postalCode": "78701",
        "addressCountry": "US",
    }
    pay = {"@type": "QuantitativeValue", "minValue": 25.5, "maxValue": 30, "unitText": "HOUR"}
    expected = {
        "@context": "https://schema.org/",
        "@type": "JobPosting",
        "title": "Head Cook",
        "description": listing.description,
        "datePosted": "2020-03-04T09:30:00Z",
        "validThrough": "2099-01-02T12:00:00Z",
        "employmentType": "FULL_TIME",
        "hiringOrganization": {
            "@type": "Organization",
            "name": "Marrow & Finch",
            "logo": listing.company_logo,
        },
        "jobLocation": [{"@type": "Place", "address": {"@type": "PostalAddress", **address}}],
        "baseSalary": {"@type": "MonetaryAmount", "currency": "USD", "value": pay},
    }
    found = posting(listing)
    assert {name: found[name] for name in expected} == expected
    assert "jobLocationType" not in found  # Google keeps that for work that is wholly remote.


def test_remote_work_names_the_countries_that_it_is_open_to():
    found = posting(store("Cook", location="Remote, Canada"))
    assert (found["jobLocationType"], "jobLocation" in found) == ("TELECOMMUTE", False)
    assert found["applicantLocationRequirements"] == [{"@type": "Country", "name": "CA"}]
    europe = posting(store("Baker", location="Remote, Europe"))["applicantLocationRequirements"]
    assert {"@type": "Country", "name": "PT"} in europe


def test_nothing_is_made_up():
    assert posting(bare()).keys() == {"@context", "@type", "title", "identifier"}
    assert "baseSalary" not in posting(store("Baker", salary_min=Decimal(50_000)))


def test_a_closed_listing_is_no_longer_valid():
    listing = full()
    listing.is_active = False
    assert datetime.fromisoformat(posting(listing)["validThrough"]) <= datetime.now(UTC)


def test_no_text_can_end_the_script():
    listing = bare()
    listing.title = "</script><!--<script> & \u2028"
    (element,) = html.fromstring(f"<div><script>{script(listing)}</script></div>")
    assert json.loads(element.text)["title"] == listing.title
    assert not set(script(listing)) & set("<>&\u2028")


def test_jobmill_reads_it_back_from_a_page(tmp_path):
    listing = full()
    page = f'<html><script type="application/ld+json">{script(listing)}</script></html>'
    (found,) = read(tmp_path, "page.html", page.encode()).listings
    names = ("title", "description", "company", "places", "job_type", "link", "posted_date", "expires_at")
    for name in (*names, "salary_min", "salary_max", "salary_currency", "salary_period"):
        assert getattr(found, name) == getattr(listing, name), name


def test_the_counts_of_what_is_missing_agree_with_each_listing():
    full()
    everywhere = ("Remote", "Remote, Europe", "Remote, Canada", "Anywhere", "Europe", "Oslo", "Our kitchen")
    lacking = {
        text: {each.name for each in jobposting.lacks(store(text, location=text))} for text in everywhere
    }
    always = {"datePosted", "description", "hiringOrganization"}
    assert lacking["Oslo"] == lacking["Remote, Europe"] == always
    assert lacking["Remote"] == always | {"applicantLocationRequirements"}
    assert lacking["Our kitchen"] == always | {"jobLocation"}

    shortfall = jobposting.shortfall(Listing.objects.all())
    assert (shortfall.total, shortfall.complete) == (8, 1)
    for each in jobposting.REQUIREMENTS:
        assert shortfall.lacking[each] == sum(each.name in names for names in lacking.values()), each.name
