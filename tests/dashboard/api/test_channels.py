import json

import pytest
from django.test import Client

from dashboard.api import tokens
from importer.delivery.targets import operations as targets
from importer.publish.channels import operations
from importer.publish.channels.models import Channel
from tests.listings import store

JSON = "application/json"


def test_a_channel_is_added_changed_and_removed(api, client, data):
    added = api.post("/api/channels", {"name": "cooks", "where": "title:cook"}, JSON)
    assert (added.status_code, added["Location"]) == (201, "/api/channels/cooks")
    address = added.json()["data"]["addresses"]["rss.xml"]
    assert client.get(address).getvalue().endswith(b"</rss>\n")
    assert added.json()["data"]["secret"] not in json.dumps([data("channels"), data("channels/cooks")])

    renewed = api.post("/api/channels/cooks/secret").json()["data"]
    assert (renewed["secret"], client.get(address).status_code) == (Channel.objects.get().secret, 404)

    change = {"public": True, "pageTemplate": "https://board.example/{id}"}
    changed = api.patch("/api/channels/cooks", change, JSON).json()["data"]
    assert (changed["where"], changed["public"]) == ("title:cook", True)
    assert changed["addresses"]["sitemap.xml"] == "http://testserver/channels/cooks/sitemap.xml"

    assert api.delete("/api/channels/cooks").status_code == 200
    assert (data("channels"), api.delete("/api/channels/cooks").status_code) == ([], 404)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"where": "titel:cook"}, 'Did you mean "title"'),
        ({"where": "title:a\x00"}, "where"),
        ({"where": "title:\ud800"}, "where"),
        ({"public": "no"}, "public"),
        ({"newest": 0}, "from 1 to"),
        ({"name": "other"}, "name"),
        ({"secret": "mine"}, "secret"),
    ],
)
def test_a_mistake_is_named_and_nothing_changes(api, body, message):
    before = operations.add("cooks").as_json()
    response = api.patch("/api/channels/cooks", {"title": "Cooks"} | body, JSON)
    assert (response.status_code, message in response.json()["error"]) == (400, True), response.json()
    assert Channel.objects.get().as_json() == before


def test_a_channel_that_is_pushed_stays(api, redis):
    operations.add("cooks")
    targets.add("partner", url="http://127.0.0.1:9/events", channel="cooks")
    response = api.delete("/api/channels/cooks")
    assert (response.status_code, "partner" in response.json()["error"]) == (400, True)


def test_a_read_only_token_changes_nothing(db):
    operations.add("cooks")
    reader = Client(headers={"Authorization": f"Bearer {tokens.create('reader', can_write=False)[1]}"})
    assert reader.get("/api/channels/cooks").status_code == 200
    assert reader.post("/api/channels/cooks/secret").status_code == 403
    assert reader.delete("/api/channels/cooks").status_code == 403


def test_the_listings_of_a_channel_are_those_of_its_files(api, client, data):
    operations.add("cooks", where="title:cook", public=True, tracking={"ref": "us"})
    cook, baker = store("Cook", link="https://a.example/1"), store("Baker")
    store("Night Cook", company="Finch")
    items = json.loads(client.get("/channels/cooks/feed.json").getvalue())["items"]
    jobs = data("jobs", channel="cooks")["jobs"]
    assert [(job["_id"], job["link"]) for job in jobs] == [(item["id"], item.get("url")) for item in items]
    assert jobs[1]["attribution"] == {"name": "board", "url": "https://a.example/"}
    assert data("jobs", channel="cooks", company="finch")["total"] == 1
    assert data(f"jobs/{cook.pk}", channel="cooks")["link"] == "https://a.example/1?ref=us"
    assert api.get(f"/api/jobs/{baker.pk}?channel=cooks").status_code == 404


def test_to_the_public_a_private_channel_is_absent(client, db, redis, settings):
    settings.API_PUBLIC_LISTINGS = True
    operations.add("private")
    operations.add("open", public=True)
    private, absent = (client.get("/api/jobs", {"channel": name}) for name in ("private", "absent"))
    assert (private.status_code, private.json()) == (404, absent.json())
    assert client.get("/api/jobs?channel=open").status_code == 200
    assert client.get("/api/channels").status_code == 401


def test_a_listing_is_served_as_json_ld(api):
    operations.add("cooks", page_template="https://board.example/{id}")
    listing = store("Cook", description="<p>Soups.</p>")
    response = api.get(f"/api/jobs/{listing.pk}/jsonld?channel=cooks")
    assert (response["Content-Type"], "<" in response.text) == ("application/ld+json", False)
    posting = json.loads(response.text)
    assert (posting["description"], posting["url"]) == (
        "<p>Soups.</p>",
        f"https://board.example/{listing.pk}",
    )
