"""Listings, as the feeds of `sources` supplied them."""

from importer.listings.models import Listing
from tests.dashboard.admin.records.markup import MARKUP


def furnish(server, batch):
    Listing.objects.update(company=MARKUP, location=MARKUP)  # As a feed that escapes its markup twice gives.


def pages():
    return []


def forms():
    return [f"/admin/feeds/listing/{listing.pk}/correct/" for listing in Listing.objects.all()[:1]]
