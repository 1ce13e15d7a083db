"""A real browser on the real web server. A test fails if a page logs an error or asks another host for anything."""

import os
import shutil

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from config.local.web import is_listening
from tests.dashboard.admin.records import PASSWORD, user
from tests.feedserver import FeedServer
from tests.harness import eventually, free_port

PATIENCE_MS = 120_000
# With these, a page costs a quarter less processor time.
QUICKER = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-features=RenderDocument,ProactivelySwapBrowsingInstance,BackForwardCache",
]


@pytest.fixture
def chromium():
    # The headless shell draws no window around the page, which saves much of the processor time.
    for name in ("chromium-headless-shell", "chromium", "chromium-browser"):
        if path := shutil.which(name):
            return path
    skip = pytest.fail if os.environ.get("CI") else pytest.skip
    return skip("The browser tests need Chromium on PATH.")


@pytest.fixture
def server():
    with FeedServer() as started:
        yield started


@pytest.fixture
def log_in(chromium, jobmill, monkeypatch, server, settings):
    """Gives a page on which a user with the role has logged in."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop in this thread.
    folders = {f"{name}_DIR": jobmill.folder / "files" / name for name in ("PENDING", "PROCESSED", "FAILED")}
    for name, folder in folders.items():
        folder.mkdir(parents=True)
        setattr(settings, name, folder)
        jobmill.env[name] = str(folder)
    jobmill.env["API_BASE_URL"] = settings.API_BASE_URL = server.url("")
    port = free_port()
    site, faults = f"http://127.0.0.1:{port}", []
    web = jobmill.start("serve", "--port", port, DJANGO_SETTINGS_MODULE="tests.browser.settings")
    expect.set_options(timeout=PATIENCE_MS)
    connection = connections["default"]
    with sync_playwright() as playwright:
        connections["default"] = connection  # Under an event loop, Django would open another.
        browser = playwright.chromium.launch(executable_path=chromium, args=QUICKER)

        def as_role(role):
            page = browser.new_page(base_url=site)
            page.set_default_timeout(PATIENCE_MS)
            page.on(
                "console", lambda line: line.type == "error" and faults.append(f"{page.url}: {line.text}")
            )
            page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
            page.on("request", lambda request: request.url.startswith(site) or faults.append(request.url))
            eventually(lambda: web.poll() is not None or is_listening("127.0.0.1", port), PATIENCE_MS / 1000)
            page.goto("/")
            page.get_by_label("Username").fill(user(role).username)
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Log in").click()
            expect(page.get_by_role("heading", name="Overview")).to_be_visible()
            return page

        yield as_role
        browser.close()
    assert faults == []
