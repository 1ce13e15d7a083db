"""The dashboard, used as a person would."""

from playwright.sync_api import expect

from dashboard.api import tokens
from scheduler.models import Task
from tests.dashboard.admin.records import dead_letter, imported_feed, rss
from tests.harness import work_off


def test_a_feed_is_added_through_the_preview_and_its_import_appears_without_a_reload(log_in, jobmill, server):
    page = log_in("Operator")
    page.get_by_role("link", name="Feeds").first.click()
    page.get_by_role("link", name="Add a feed").click()
    page.get_by_label("Address").fill(server.serve("/feed", rss("Baker", "Smith")))
    page.get_by_label("Name").fill("town")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".jm-preview")).to_contain_text("RSS")
    expect(page.get_by_role("heading", name="Baker")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("No import yet")).to_be_visible()

    page.evaluate("window.neverReloaded = true")
    jobmill.worker()
    expect(page.get_by_role("link", name="2 open listings")).to_be_visible()
    expect(page.get_by_text("Partial")).to_be_visible()
    assert page.evaluate("window.neverReloaded")


def test_a_dead_letter_shows_up_on_the_overview_and_is_retried_then_discarded(log_in):
    page = log_in("Operator")
    task = Task.objects.filter(pk=dead_letter("The oven is cold"))
    page.get_by_role("link", name="See why").click()
    expect(page.get_by_role("heading", name="The oven is cold")).to_be_visible()
    page.get_by_role("button", name="Retry", exact=True).click()
    expect(page.get_by_text("Retried 1 task.")).to_be_visible()
    assert task.get().state == "ENQUEUED"

    work_off()
    page.goto("/admin/scheduler/task/")
    page.get_by_label("Actor").select_option("explode")
    page.wait_for_url("**actor=explode*")
    page.reload()
    page.get_by_label("Select all").check()
    page.locator("#bulk").get_by_role("button", name="Discard").click()
    expect(page.get_by_role("heading", name="Discard 1 task?")).to_be_visible()
    assert task.exists()
    page.get_by_role("button", name="Discard").click()
    expect(page.get_by_text("Discarded 1 task.")).to_be_visible()
    assert not task.exists()


def test_the_count_follows_the_typing_and_all_matches_are_hidden_and_brought_back(log_in, server):
    imported_feed(server, "town", "Senior Baker", *(f"Role {n}" for n in range(60)))
    page = log_in("Operator")
    page.goto("/admin/feeds/listing/")
    page.get_by_label("Where").fill("titel:role")
    expect(page.locator("#matches")).to_contain_text('Did you mean "title"?')
    page.get_by_label("Where").fill("title:baker")
    with page.expect_download() as download:  # Pressed before the list has followed.
        page.get_by_role("button", name="Export JSON Lines").first.click()
    assert len(download.value.path().read_text().splitlines()) == 1

    page.get_by_label("Where").fill("")
    expect(page.locator("#matches")).to_have_text("61 listings")
    page.locator("summary", has_text="Seniority").click()
    page.get_by_label("Senior 1").check()
    expect(page.locator("#matches")).to_have_text("1 listing")
    page.get_by_label("Senior 1").uncheck()
    page.get_by_label("Search", exact=True).fill("role")
    expect(page.locator("#matches")).to_have_text("60 listings")

    page.get_by_label("Select all", exact=True).check()
    page.get_by_label("Select all that match").check()
    expect(page.locator("#bulk")).to_contain_text("60 selected")
    page.locator("#bulk").get_by_role("button", name="Hide", exact=True).click()
    expect(page.get_by_role("heading", name="Hide 60 listings?")).to_be_visible()
    page.get_by_role("button", name="Hide").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Unhide").click()
    expect(page.get_by_text("Unhid 60 listings.")).to_be_visible()
    expect(page.get_by_label("Search", exact=True)).to_have_value("role")


def test_a_double_click_makes_one_token_whose_secret_can_be_copied(log_in):
    page = log_in("Root")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/admin/api/token/add/")
    page.get_by_label("Name").fill("website")
    page.get_by_role("button", name="Create").dblclick()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert tokens.authenticate(page.evaluate("navigator.clipboard.readText()")).name == "website"
