"""The section's pages, in the order of the sidebar."""

from dashboard.admin.sections.outlets import deliveries, targets
from dashboard.admin.shared.pages import Menu
from importer.delivery.models import Delivery, Target

PAGES: Menu = {
    Target: targets.TargetPage,
    Delivery: deliveries.DeliveryPage,
}
