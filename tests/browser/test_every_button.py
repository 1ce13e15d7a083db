"""Every page, button and form, as each role. A refusal, a server's error or a script's error fails the test."""

import pytest

from dashboard.admin.shared.actions import ACTIONS
from dashboard.admin.site import site
from tests.browser.crawler import Crawler, kind_of
from tests.browser.snapshot import snapshot
from tests.dashboard.admin.records import furnish, rss, user

WIDTHS = (375, 1280)
# A list's table would scroll sideways within the page, and anything else would widen the page.
# The page's fonts and scripts may need some frames to settle at a new width.
OVERFLOW = """async () => {
    await document.fonts.ready;
    const tables = [...document.querySelectorAll("#result_list")];
    const excess = () => Math.max(
        document.documentElement.scrollWidth - innerWidth,
        ...tables.map(table => table.scrollWidth - table.closest(".jm-list").clientWidth));
    for (let frame = 0; frame < 2 || (frame < 120 && excess() > 0); frame++) await new Promise(requestAnimationFrame);
    return excess();
}"""


def overflows(page):
    page.add_style_tag(content="* { transition: none !important }")  # Unfold animates a change of width.
    # The present width goes first, which saves a layout.
    for width in sorted(WIDTHS, key=lambda width: width != page.viewport_size["width"]):
        page.set_viewport_size({"width": width, "height": 800})
        if (excess := page.evaluate(OVERFLOW)) > 0:
            yield f"{page.url} is {excess} px too wide for {width} px."


@pytest.mark.parametrize("role", ["Viewer", "Operator", "Root"])
def test_every_button_that_is_offered_works(log_in, jobmill, server, client, role):
    furnish(server)
    client.post("/admin/login/", {"username": user("Typist").username, "password": "wrong"})
    page = log_in(role)
    inspect = overflows if role == "Root" else lambda page: []
    with snapshot(jobmill.folder / "files") as restore:
        crawler = Crawler(page, server.serve("/trial", rss("Baker")), restore, inspect)
        crawler.run()

    assert not crawler.faults, "\n".join(crawler.faults)
    pressed = {button.split("/")[-2] if "/do/" in button else kind for kind, button in crawler.pressed}
    if role == "Viewer":
        harmless = {name for name, action in ACTIONS.items() if not action.changes}
        assert pressed == harmless | {"admin:password_change"}
    elif role == "Operator":
        assert {"hide", "remove_feeds", "resume_queue", "admin:feeds_listing_correct"} <= pressed
    else:
        assert {action.name for each in site._registry.values() for action in each.buttons} <= pressed
        assert {"remove_schedules", "admin:auth_group_add"} <= pressed
        assert {kind_of(each.url()) for each in site._registry.values()} <= crawler.visited
