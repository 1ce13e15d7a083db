"""The section's pages, in the order of the sidebar."""

from dashboard.admin.sections.sources import feeds, imports
from dashboard.admin.shared.pages import Menu
from importer.feeds.models import Feed, ImportLog

PAGES: Menu = {
    Feed: feeds.FeedPage,
    ImportLog: imports.ImportPage,
}
