from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from importer.listings import corrections
from importer.listings.models import Listing
from tests.publisher import item, items


@pytest.fixture
def listing(window):
    window.run(items(1))
    return Listing.objects.get()


def test_an_import_does_not_unhide(window, listing):
    corrections.set_hidden([listing.pk], True)
    assert Listing.objects.get().sequence > listing.sequence

    window.run([item(1, title="Chef")])
    assert not Listing.objects.visible().exists()

    corrections.set_hidden([listing.pk], False)
    assert Listing.objects.active().get().title == "Chef"


def test_a_correction_outlasts_imports_and_reverts_to_the_feeds_latest(window, listing):
    corrections.correct(listing.pk, {"title": "Head chef", "salary_min": "1000.50"})

    window.run([item(1, title="Chef", location="Bergen")])
    listing.refresh_from_db()
    assert (listing.title, listing.salary_min, listing.location) == ("Head chef", Decimal("1000.5"), "Bergen")

    corrections.revert(listing.pk, ["title", "salary_min"])
    listing.refresh_from_db()
    assert (listing.title, listing.salary_min, listing.feed_values) == ("Chef", None, {})


def test_what_is_typed_is_stored_in_its_usual_form(listing):
    corrections.correct(
        listing.pk, {"salary_currency": "eur", "tags": "Bread, cake,bread", "places": "Bergen, Norway"}
    )
    listing.refresh_from_db()
    assert (listing.salary_currency, listing.tags) == ("EUR", ["Bread", "cake"])
    assert [(place["country"], place["city"]) for place in listing.places] == [("NO", "Bergen")]


def test_the_amounts_follow_a_corrected_salary_text(window):
    window.run([item(1, salary="EUR 40,000 a year")])
    corrections.correct(Listing.objects.get().pk, {"salary": "£20 - £25 an hour"})
    pay = ("salary_min", "salary_max", "salary_currency", "salary_period", "salary_origin")
    assert Listing.objects.values_list(*pay).get() == (20, 25, "GBP", "hour", "correction")


def test_a_corrected_description_is_sanitised(listing):
    corrections.correct(listing.pk, {"description": "<p>Hi<script>x()</script></p>"})
    assert Listing.objects.get().description == "<p>Hi</p>"


@pytest.mark.parametrize(
    "values",
    [
        {"link": "javascript:x()"},
        {"title": " "},
        {"job_type": "Gig"},
        {"source_id": "1"},
        {"salary_min": -5},
        {"salary_min": 9, "salary_max": 8},
        {"posted_date": "2099-01-01"},
        {"salary_currency": "dollars"},
        {"places": "Nowhere at all"},
        {"places": [5]},
        {"apply_link": "ftp://x"},
    ],
)
def test_a_value_that_no_listing_can_have_is_refused(listing, values):
    with pytest.raises(ValidationError):
        corrections.correct(listing.pk, values)
    assert Listing.objects.get().sequence == listing.sequence


def test_a_minimum_above_the_feeds_maximum_is_refused(window):
    window.run([item(1, salary="EUR 30,000 - 35,000 a year")])
    with pytest.raises(ValidationError, match="above the maximum"):
        corrections.correct(Listing.objects.get().pk, {"salary_min": 99_000})
