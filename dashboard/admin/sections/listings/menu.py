"""The section's pages, in the order of the sidebar."""

from dashboard.admin.sections.listings import companies, listings, rules, why
from dashboard.admin.shared.pages import Menu
from importer.enrich.models import Company, Rule, Why
from importer.listings.models import Listing

PAGES: Menu = {
    Listing: listings.ListingPage,
    Company: companies.CompanyPage,
    Rule: rules.RulePage,
    Why: why.WhyPage,
}
