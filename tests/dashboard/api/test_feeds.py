import pytest
from django.test import Client

from dashboard.api import tokens
from dashboard.api.routes import feeds as routes
from importer.feeds import operations
from importer.feeds.models import Feed
from importer.listings.models import Listing
from tests.feedserver import FeedServer
from tests.harness import work_off
from tests.publisher import items, rss

pytestmark = pytest.mark.usefixtures("redis")
KEYED = {"name": "board", "url": "https://board.example/feed?api_key=s3cret", "headers": {"X-Key": "s3cret"}}


@pytest.fixture
def send(api):
    return lambda verb, path, body: getattr(api, verb)(f"/api/feeds{path}", body, "application/json")


@pytest.fixture
def keyed(send):
    return send("post", "", KEYED | {"paused": True})


@pytest.mark.parametrize(("most", "status"), [(2000, 200), (1, 202)])
def test_a_feed_is_added_imported_listed_and_removed(api, send, data, monkeypatch, most, status):
    monkeypatch.setattr(routes, "MOST_COPIES_REMOVED_AT_ONCE", most)
    with FeedServer() as server:
        added = send("post", "", {"url": server.serve("/bakers", rss(items(1, 2))), "interval": "30m"})
        work_off()
    (shown,) = data("feeds")["feeds"]
    assert (added.status_code, shown["intervalSeconds"], shown["openListings"]) == (201, 1800, 2)
    assert api.delete(added["Location"]).status_code == status
    work_off()
    assert (api.get(added["Location"]).status_code, Listing.objects.count()) == (404, 0)


def test_keys_are_never_shown_and_survive_being_sent_back(keyed, send):
    assert "s3cret" not in keyed.text
    shown = keyed.json()["data"]
    changed = send("patch", "/board", shown | {"url": shown["url"] + "&page=2", "priority": 3})
    assert changed.status_code == 200
    feed = Feed.objects.get()
    assert (feed.url, feed.headers, feed.priority) == (KEYED["url"] + "&page=2", KEYED["headers"], 3)


def test_only_the_given_settings_change_and_null_gives_the_default(keyed, send):
    send("patch", "/board", {"defaultCountry": "Canada", "interval": "6h"})
    shown = send("patch", "/board", {"interval": None}).json()["data"]
    assert (shown["defaultCountry"], shown["intervalSeconds"], shown["paused"]) == ("CA", 3600, True)


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ({"url": "https://other.example/feed"}, "X-Key"),
        ({"url": "https://other.example/feed?api_key=***", "headers": None}, "No stored key"),
        ({"url": "/etc/hostname", "headers": None}, "must start with http"),
        ({"name": "other"}, "cannot change"),
        ({"interval": "soon"}, "30m"),
        ({"intervalSeconds": 5}, "one minute"),
        ({"priority": 2**40}, "priority"),
        ({"mapping": {"format": "xml"}}, "title"),
        ({"rules": {"exclude": {"colour": ["red"]}}}, "colour"),
        ({"defaultCompany": "a\0b"}, "NUL"),
        ({"platform": "wokday"}, "platform"),
        ({"headers": {"Bearer s3cret": 7}}, "headers"),
        ({"colour": "red"}, "colour"),
        ([], "Invalid"),
    ],
)
def test_a_wrong_setting_is_named_and_changes_nothing(keyed, send, body, told):
    before = Feed.objects.values().get()
    answer = send("patch", "/board", body)
    assert answer.status_code == 400
    assert told in answer.text
    assert "s3cret" not in answer.text
    assert Feed.objects.values().get() == before


def test_a_taken_name_or_address_is_a_conflict(keyed, send):
    assert send("post", "", KEYED).status_code == 409
    assert send("post", "", {"url": KEYED["url"]}).status_code == 409
    assert send("post", "", KEYED | {"name": "again", "paused": True}).status_code == 201


def test_a_files_path_is_not_shown(api):
    operations.add(Feed(name="local", url="/srv/private/roles.xml", is_file=True))
    work_off()
    answer = api.get("/api/feeds/local")
    assert answer.json()["data"]["lastError"]
    assert "private" not in answer.text


def test_a_read_token_can_only_read(keyed):
    reader = Client(headers={"Authorization": f"Bearer {tokens.create('reader')[1]}"})
    assert reader.get("/api/feeds").status_code == 200
    assert Client().get("/api/feeds").status_code == 401
    for verb, path in (("post", ""), ("patch", "/board"), ("delete", "/board")):
        assert getattr(reader, verb)(f"/api/feeds{path}", KEYED, "application/json").status_code == 403
