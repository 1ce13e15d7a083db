"""The section's pages, in the order of the sidebar."""

from dashboard.admin.sections.outlets import channels, deliveries, targets
from dashboard.admin.shared.pages import Menu
from importer.delivery.models import Delivery, Target
from importer.publish.channels.models import Channel

PAGES: Menu = {
    Channel: channels.ChannelPage,
    Target: targets.TargetPage,
    Delivery: deliveries.DeliveryPage,
}
