"""What only a drawn page can show."""

from playwright.sync_api import expect

from importer.delivery import uploads
from tests.dashboard.admin.records import imported_feed

# The canvas turns any notation of a colour into red, green and blue.
BRIGHTNESS = """element => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.fillStyle = getComputedStyle(element).backgroundColor;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(value => (value / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}"""
LEAST_CONTRAST = 3  # What WCAG asks of a graphic.


def test_the_ramp_shows_in_the_dark_a_long_title_squeezes_nothing_and_an_interval_has_no_zone(log_in, server):
    """One test, since starting a server and a browser costs more than all three checks."""
    imported_feed(server, "town", "Baker of bread " * 13, "Smith" * 39)
    uploads.receive("first.json", b"{}")
    page = log_in("Root")

    page.emulate_media(color_scheme="dark")
    page.reload()
    expect(page.locator("html.dark")).to_be_attached()
    ramp = page.locator(".jm-chart", has_text="Warm-up ramp")
    bar, card = (each.evaluate(BRIGHTNESS) for each in (ramp.locator(".jm-bars .jm-planned").first, ramp))
    assert (bar + 0.05) / (card + 0.05) >= LEAST_CONTRAST

    page.goto("/admin/feeds/listing/")
    title, table = (page.locator(each).first.bounding_box() for each in (".field-listing", ".jm-list"))
    assert title["width"] < table["width"] / 2

    page.goto("/admin/scheduler/schedule/add/")
    expect(page.get_by_label("Time zone")).to_be_visible()
    page.get_by_label("Interval").fill("15 minutes")
    expect(page.get_by_label("Time zone")).to_be_hidden()
