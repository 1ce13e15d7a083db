"""The section's pages, in the order of the sidebar."""

from dashboard.admin.sections.listings import listings
from dashboard.admin.shared.pages import Menu
from importer.listings.models import Listing

PAGES: Menu = {
    Listing: listings.ListingPage,
}
