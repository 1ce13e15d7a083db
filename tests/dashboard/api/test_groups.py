import pytest

from importer.listings import corrections
from tests.importer.enrich.market import groups, post


def test_a_group_is_shown_split_joined_and_reset(api, data):
    leader, copy, chef = post("a"), post("b"), post("c", title="Chef")
    shown = data(f"jobs/{copy.pk}/group")
    assert [(each["_id"], bool(each["reason"])) for each in shown] == [(leader.pk, False), (copy.pk, True)]
    assert data("feeds/a/worth") == {
        "listings": 1,
        "onlyHere": 0,
        "shared": 1,
        "first": 1,
        "overlaps": {"b": 1},
    }
    assert api.post(f"/api/jobs/{copy.pk}/split").json()["data"] == []
    joined = api.post(f"/api/jobs/{copy.pk}/join", {"others": [chef.pk]}, "application/json").json()["data"]
    assert joined[1]["reason"] == "Joined by an API token."
    api.post(f"/api/jobs/{copy.pk}/reset")
    assert groups() == {"a/1": ["b/1"]}


def test_a_hidden_listing_is_not_shown_even_before_its_group_is_decided_again(api, data):
    leader, copy = post("a"), post("b")
    corrections.set_hidden([copy.pk], True)
    assert [each["_id"] for each in data(f"jobs/{leader.pk}/group")] == [leader.pk]
    assert api.get(f"/api/jobs/{copy.pk}/group").status_code == 404


@pytest.mark.parametrize("path", ["jobs/1/group", "feeds/a/worth", "rules", "companies"])
def test_the_public_sees_none_of_it(client, db, settings, path):
    settings.API_PUBLIC_LISTINGS = True
    assert client.get(f"/api/{path}").status_code == 401
