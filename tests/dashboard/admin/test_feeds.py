"""Adding, editing and running feeds."""

from datetime import timedelta
from html import escape

import pytest
from lxml.html import fromstring

from importer.feeds.models import Feed, ImportLog
from importer.listings.models import Listing
from tests.dashboard.admin.records import imported_feed, rss
from tests.harness import work_off
from tests.publisher import Publisher, indeed, item, items

ADD = "/admin/feeds/feed/add/"
MAPPING = '{"format": "csv", "fields": {"title": "Role", "company": "Shop"}}'


def test_the_preview_shows_the_format_and_the_listings_and_stores_nothing(operator, server):
    form = {"url": server.serve("/feed", rss("Baker", "Smith")), "exclude": "title: smith, tailor"}
    html = operator.post(ADD, form).text
    for expected in ("RSS", "About <b>Baker</b>", escape('excluded word "smith"'), "The item has no title"):
        assert expected in html
    assert not Feed.objects.exists()


def test_a_mapping_is_tried_in_the_preview_and_then_saved(operator, server):
    form = {"url": server.serve("/rows", "Role,Shop\nBaker,Crumbs\n"), "name": "rows", "interval": "900.0"}
    assert "Where each field is" in operator.post(ADD, form).text
    assert "Crumbs" in operator.post(ADD, form | {"mapping": MAPPING}).text
    operator.post(ADD, form | {"mapping": MAPPING, "save": ""})
    work_off()
    assert Feed.objects.get().interval == timedelta(minutes=15)
    assert list(Listing.objects.values_list("title", "company", "source")) == [("Baker", "Crumbs", "rows")]


@pytest.mark.parametrize(
    ("field", "typed", "reason"),
    [
        ("url", "/etc/hostname", "must start with http"),
        ("url", "http://[", "cannot be read"),
        ("name", "two words", "only letters"),
        ("name", "taken", "Another feed has this name"),
        ("mapping", '{"format": "csv",}', "line 1 column"),
        ("mapping", '{"format": "csv"}', "must say where"),
        ("mapping", '{"format": "csv", "fields": {"title": "\\u0000"}}', "NUL"),
        ("headers", "no colon", "Name: value"),
        ("include", "python", "title: python"),
        ("include", "salary: high", "choose from"),
    ],
)
def test_a_wrong_setting_is_named_beside_its_field(operator, server, field, typed, reason):
    Feed.objects.create(name="taken", url=server.url(), interval=timedelta(hours=1))
    errors = operator.post(ADD, {"url": server.url(), field: typed, "save": ""}).context["form"].errors
    assert list(errors) == [field]
    assert reason in errors[field][0]


def test_secrets_are_never_shown_and_survive_an_edit(operator, server):
    feed = imported_feed(
        server, "keyed", "Baker", query="?api_key=s3cret-one", headers={"X-Key": "s3cret-two"}
    )
    edit = f"/admin/feeds/feed/{feed.pk}/edit/"
    for url in ("/admin/feeds/feed/", f"/admin/feeds/feed/{feed.pk}/change/", edit):
        assert "s3cret" not in operator.read(url)
    form = {"url": feed.safe_url, "headers": "X-Key: ***", "default_company": "Crumbs", "save": ""}
    operator.post(edit, form)
    assert Feed.objects.values_list("url", "headers", "default_company").get() == (
        feed.url,
        feed.headers,
        "Crumbs",
    )
    moved = operator.post(edit, form | {"url": server.url().replace("127.0.0.1", "localhost")})
    assert "Type the value of X-Key again" in moved.text


def test_import_pause_resume_and_remove(operator, server):
    feed = imported_feed(server, "bakery", "Baker")
    assert operator.act("import_now", feed.pk) == "Started 1 import."
    work_off()
    assert operator.act("rerun", every="?source=bakery") == "Started 1 import."
    work_off()
    assert ImportLog.objects.count() == 3
    operator.act("pause_feeds", feed.pk)
    assert "bakery" in operator.read("/admin/feeds/feed/", health="paused")
    operator.act("resume_feeds", every="?health=paused")
    assert not Feed.objects.get().paused
    operator.act("remove_feeds", feed.pk)
    work_off()
    assert not Listing.objects.exists()
    assert operator.act("rerun", ImportLog.objects.first().pk) == "That feed has been removed."


def test_the_history_filters_by_source_status_and_day(viewer, server):
    imported_feed(server, "bakery", "Baker")
    imported_feed(server, "forge", "Smith")
    ImportLog.objects.filter(source="forge").update(status="failed", timestamp="2020-03-01T23:59:59Z")

    def sources(query):
        return [
            log.source for log in viewer.get(f"/admin/feeds/importlog/?{query}").context["cl"].result_list
        ]

    assert sources("source=&from=&to=") == ["bakery", "forge"]
    assert sources("source=bakery") == sources("status=partial") == sources("from=2020-03-02") == ["bakery"]
    assert sources("from=2020-03-01&to=2020-03-01") == ["forge"]
    log = ImportLog.objects.get(source="bakery")
    html = viewer.read(f"/admin/feeds/importlog/{log.pk}/change/")
    assert "The item has no title" in html
    assert f"/admin/scheduler/task/{log.task_id}/change/" in html


def test_a_row_of_the_history_names_every_outcome_and_explains_expired_items(viewer, server):
    board = Publisher(server, "board", indeed, rules={"exclude": {"title": ["intern"]}})
    board.run(items(1, 2, 3, 4))
    board.run([*items(1, 2, 3, 3), item(5, title="Intern"), item(6, expires="2020-01-01")])
    row = fromstring(viewer.read("/admin/feeds/importlog/")).xpath("//table[@id='result_list']//tr[td]")[0]
    cells = {
        name: row.find_class(f"field-{name}")[0].text_content().strip() for name in ("total", "outcomes")
    }
    assert cells == {
        "total": "6",
        "outcomes": "1 new 3 unchanged 1 duplicate 1 filtered (1 of the new had expired)",
    }


def test_a_feeds_page_gives_its_shares_and_no_page_counts_hidden_listings(operator, server):
    board = Publisher(server, "board", indeed)
    board.run(
        [item(1, company="Crumbs", salary="€30,000 a year"), item(2, location="Nowhere at all"), item(3)]
    )
    operator.act("hide", Listing.objects.get(title="Role 3").pk)
    page = fromstring(operator.read(f"/admin/feeds/feed/{board.feed.pk}/change/"))
    shares = [share.text_content() for share in page.find_class("jm-share")]
    assert shares == ["A company50%", "A place50%", "Pay50%", "A date0%"]
    assert "2 open listingsand 1 hidden or withheld" in page.text_content()
    assert operator.get("/admin/feeds/feed/").context["cl"].result_list[0].active_listings == 2
    assert operator.get("/admin/").context["sources"][0]["active"] == 2


def test_a_reused_name_starts_with_no_history(operator, server):
    operator.act("remove_feeds", imported_feed(server, "bakery", "Baker").pk)
    work_off()
    feed = imported_feed(server, "bakery", "Baker", paused=True)
    assert "No import yet" in operator.read(f"/admin/feeds/feed/{feed.pk}/change/")
