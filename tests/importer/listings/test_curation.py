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


def test_a_corrected_description_is_sanitised(listing):
    corrections.correct(listing.pk, {"description": "<p>Hi<script>x()</script></p>"})
    assert Listing.objects.get().description == "<p>Hi</p>"


@pytest.mark.parametrize(
    "values", [{"link": "javascript:x()"}, {"title": " "}, {"job_type": "Gig"}, {"source_id": "1"}]
)
def test_a_value_that_no_listing_can_have_is_refused(listing, values):
    with pytest.raises(ValidationError):
        corrections.correct(listing.pk, values)
    assert Listing.objects.get().sequence == listing.sequence
