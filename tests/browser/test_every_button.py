"""Every page, button and form, as each role. A refusal, a server's error or a script's error fails the test."""

from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError

from dashboard.admin.shared.actions import ACTIONS
from dashboard.admin.site import site
from tests.browser.crawler import Crawler, kind_of
from tests.browser.snapshot import snapshot
from tests.dashboard.admin.records import furnish, rss, user

# A list's table would scroll sideways within the page, and anything else would widen the page.
OVERFLOW = """() => Math.max(
    document.documentElement.scrollWidth - innerWidth,
    ...[...document.querySelectorAll("#result_list")].map(
        table => table.scrollWidth - table.closest(".jm-list").clientWidth))"""


def check_that_it_fits(page):
    for width in (375, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        # Unfold animates a change of width.
        with suppress(TimeoutError):
            page.wait_for_function(f"({OVERFLOW})() <= 0", timeout=3_000)
        assert page.evaluate(OVERFLOW) <= 0, f"{page.url} overflows at {width} px"


@pytest.mark.parametrize("role", ["Viewer", "Operator", "Root"])
def test_every_button_that_is_offered_works(log_in, jobmill, server, client, role):
    furnish(server)
    client.post("/admin/login/", {"username": user("Typist").username, "password": "wrong"})
    page = log_in(role)
    inspect = check_that_it_fits if role == "Root" else lambda page: None
    with snapshot(jobmill.folder / "files") as restore:
        crawler = Crawler(page, server.serve("/trial", rss("Baker")), restore, inspect)
        crawler.run()

    pressed = {button.split("/")[-2] if "/do/" in button else kind for kind, button in crawler.pressed}
    if role == "Viewer":
        harmless = {name for name, action in ACTIONS.items() if not action.changes}
        assert (
            harmless
            <= pressed
            <= harmless | {"admin:password_change", *(k for k, b in crawler.pressed if b == "copy")}
        )
    elif role == "Operator":
        assert {"hide", "remove_feeds", "resume_queue", "admin:feeds_listing_correct"} <= pressed
    else:
        assert {action.name for each in site._registry.values() for action in each.buttons} <= pressed
        assert {"remove_schedules", "admin:auth_group_add"} <= pressed
        assert {kind_of(each.url()) for each in site._registry.values()} <= crawler.visited
