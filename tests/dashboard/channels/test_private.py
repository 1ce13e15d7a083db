"""A private channel needs a token, a login or its secret. Without one it looks absent."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from dashboard.api import tokens
from importer.publish.channels import operations
from importer.publish.files import sitemap
from tests.dashboard.admin.records import user
from tests.listings import store

RSS = "/channels/cooks/rss.xml"


@pytest.fixture
def private(channel):
    store("Cook")
    return operations.edit("cooks", public=False)


def answer(response):
    return response.status_code, dict(response.headers), response.getvalue()


@pytest.mark.parametrize(
    "path", ["rss.xml", "rss.xml?key=wrong", "rss.xml?key=é", "rss.xml?key=", "nothing.xml", ""]
)
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"If-None-Match": "*"}])
def test_it_is_answered_as_one_that_does_not_exist(client, private, path, headers):
    absent = answer(client.get(f"/channels/nobody/{path}", headers=headers))
    assert absent[0] == 404
    assert answer(client.get(f"/channels/cooks/{path}", headers=headers)) == absent


def test_its_secret_opens_it_until_that_is_replaced(client, private):
    response = client.get(RSS, {"key": private.secret})
    assert b"<title>Cook</title>" in response.getvalue()
    assert (response["Cache-Control"], "Access-Control-Allow-Origin" in response) == (
        "private, no-cache",
        False,
    )
    assert client.get(RSS, {"key": operations.add("other").secret}).status_code == 404

    new = operations.replace_secret("cooks").secret
    assert (
        client.get(RSS, {"key": private.secret}, headers={"If-None-Match": response["ETag"]}).status_code
        == 404
    )
    assert b"<title>Cook</title>" in client.get(RSS, {"key": new}).getvalue()


def test_a_token_opens_it_and_is_not_told_the_secret(private):
    token, secret = tokens.create("reader", can_write=False)
    reader = Client(headers={"Authorization": f"Bearer {secret}"})
    body = reader.get(RSS).getvalue()
    assert (b"<title>Cook</title>" in body, private.secret.encode() in body) == (True, False)
    token.delete()
    assert reader.get(RSS).status_code == 404


def test_a_login_opens_it_only_with_the_permission(client, private):
    client.force_login(User.objects.create_user("clerk", is_staff=True))
    assert client.get(RSS).status_code == 404
    client.force_login(user("Viewer"))
    assert b"<title>Cook</title>" in client.get(RSS).getvalue()


def test_the_index_of_its_sitemap_passes_the_secret_on(client, private, monkeypatch):
    monkeypatch.setattr(sitemap, "MOST_ADDRESSES", 1)
    store("Second Cook")
    index = client.get("/channels/cooks/sitemap.xml", {"key": private.secret}).getvalue()
    assert f"/sitemap-2.xml?key={private.secret}</loc>".encode() in index
