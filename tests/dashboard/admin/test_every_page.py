"""What holds for all pages."""

from html import escape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.dashboard.admin.records import MARKUP, details, forms, furnish, lists


def test_the_root_leads_to_the_dashboard_and_that_to_the_login(client, db):
    assert client.get("/", follow=True).redirect_chain == [
        ("/admin/", 302),
        ("/admin/login/?next=/admin/", 302),
    ]


def test_no_page_opens_without_a_login(client, db):
    for url in [*lists(), *forms()]:
        assert client.get(url).url.startswith("/admin/login/")


def test_text_from_outside_stays_text(root, server):
    furnish(server)
    pages = {url: root.read(url) for url in [*lists(), *details(), *forms()]}
    assert [url for url, html in pages.items() if "<img src=x" in html or '<img src="http' in html] == []
    showing = {
        url.split("/")[3] for url, html in pages.items() if escape(MARKUP) in html and url != "/admin/"
    }
    assert showing >= {"delivery", "importlog", "listing", "schedule", "task", "token", "worker"}


def test_more_records_cost_no_more_queries(root, server):
    def queries(url):
        with CaptureQueriesContext(connection) as made:
            root.read(url)
        return len(made)

    furnish(server)
    urls = [*lists(), *details()]
    before = {url: queries(url) for url in urls}
    furnish(server, "b")
    furnish(server, "c")
    assert {url: queries(url) for url in urls} == before


@pytest.mark.parametrize(
    "url",
    [
        "/admin/feeds/importlog/?from=yesterday",
        "/admin/feeds/importlog/?source=%00",
        "/admin/feeds/listing/?state=lost",
        "/admin/feeds/listing/?remote=perhaps",
        "/admin/feeds/listing/?p=99999999999999999999",
        "/admin/feeds/listing/nothing/change/",
        "/admin/feeds/feed/999/edit/",
        "/admin/scheduler/task/nothing/change/",
    ],
)
def test_a_mistyped_address_leads_back_to_the_list(root, url):
    response = root.get(url, follow=True)
    assert response.status_code == 200
    assert response.redirect_chain
