"""The mapping editor, from an uploaded file to a stored feed."""

from playwright.sync_api import expect

from importer.feeds.models import Feed

ROWS = b"Opening;Shop;Town\nBaker;Crumbs;Oslo\n"


def test_the_preview_follows_the_picks_without_a_button(log_in):
    page = log_in("Operator")
    page.goto("/admin/feeds/feed/add/")
    page.get_by_label("Or upload a file").set_input_files(
        {"name": "roles.csv", "mimeType": "text/csv", "buffer": ROWS}
    )
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview")).to_contain_text("Pick the title")
    page.get_by_label("Title", exact=True).select_option("Opening")
    page.get_by_label("Company", exact=True).select_option("Shop")
    expect(page.locator("#preview article").first).to_contain_text("Crumbs")
    page.get_by_label("It lists every open job").check()
    expect(page.locator("#preview")).to_contain_text("It lists all that is open")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Added roles.")).to_be_visible()
    assert Feed.objects.get().mapping["fields"] == {
        "title": "Opening",
        "company": "Shop",
        "location": ["Town"],
    }
