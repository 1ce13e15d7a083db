"""The dashboard, used as a person would."""

from playwright.sync_api import expect

from scheduler.models import Task
from tests.dashboard.admin.records import dead_letter, rss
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
