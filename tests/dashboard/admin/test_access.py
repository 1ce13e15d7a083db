"""Who may do what, and how it is asked for."""

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, User
from django.test import Client

from dashboard import roles
from dashboard.admin.shared.actions import ACTIONS
from importer.feeds.models import Feed
from tests.dashboard.admin.conftest import Visitor
from tests.dashboard.admin.records import PASSWORD, details, forms, furnish, imported_feed, lists, user

CHANGING = [name for name in ACTIONS if not name.startswith("export_")]


def log_in(password, name="viewer", **headers):
    return (
        Client().post("/admin/login/", {"username": name, "password": password}, headers=headers).status_code
    )


@pytest.mark.parametrize(("name", "wanted"), [("Viewer", roles.VIEWER), ("Operator", roles.OPERATOR)])
def test_migrate_makes_the_groups(db, name, wanted):
    granted = Group.objects.get(name=name).permissions.values_list("content_type__app_label", "codename")
    assert {".".join(permission) for permission in granted} == wanted


def test_a_viewer_can_change_nothing(viewer, server):
    furnish(server)
    for url in [*(f"/admin/do/{name}/" for name in CHANGING), *forms(), *details()]:
        assert viewer.post(url, {"every": "1"}).status_code == 403, url
    assert not LogEntry.objects.exists()


def test_staff_without_a_group_see_no_records(db):
    nobody = Visitor("Nobody")
    assert "You may not see the overview" in nobody.read("/admin/")
    assert {nobody.get(url).status_code for url in lists()[1:]} == {403}


def test_not_even_a_superuser_can_edit_or_delete_what_the_system_writes(root, server):
    furnish(server)
    for url in details():
        assert root.post(url).status_code == 403
        assert root.post(url.replace("/change/", "/delete/"), {"post": "yes"}).status_code == 403


def test_actions_refuse_get_and_a_post_without_the_csrf_token(db):
    strict = Visitor("Root", enforce_csrf_checks=True)
    for name in ACTIONS:
        assert strict.get(f"/admin/do/{name}/").status_code == 405
        assert strict.post(f"/admin/do/{name}/", {"every": "1"}).status_code == 403


def test_an_action_is_logged_and_leads_back_only_within_the_site(operator, server):
    feed = imported_feed(server, "bakery", "Baker")
    response = operator.post("/admin/do/pause_feeds/", {"chosen": feed.pk, "next": "//example.com/"})
    assert response.url == "/admin/"
    entry = LogEntry.objects.get()
    assert (entry.user.username, entry.get_edited_object(), entry.change_message) == (
        "operator",
        feed,
        "Paused 1 feed.",
    )
    assert "Paused 1 feed." in operator.read("/admin/admin/logentry/")


def test_an_action_with_nothing_chosen_changes_nothing(operator, server):
    imported_feed(server, "bakery", "Baker")
    assert operator.act("pause_feeds").startswith("Nothing changed")
    assert not Feed.objects.get().paused
    assert not LogEntry.objects.exists()


def test_a_list_takes_only_its_own_filters(viewer):
    assert viewer.get("/admin/feeds/feed/?url__contains=key").status_code == 400


def test_a_user_added_to_a_group_can_log_in(root):
    form = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
    root.post("/admin/auth/user/add/", form | {"groups": Group.objects.get(name="Operator").pk})
    assert log_in(PASSWORD, "ada") == 302
    assert User.objects.get(username="ada").has_perm("feeds.run_feed")


def test_wrong_passwords_lock_out_one_address_until_a_superuser_unlocks(root, settings):
    settings.PROXY_COUNT = 1
    user("Viewer")
    here, elsewhere = {"X-Forwarded-For": "192.0.2.1"}, {"X-Forwarded-For": "192.0.2.2"}
    assert [log_in("wrong", **here) for _ in range(5)] == [200, 200, 200, 200, 429]
    assert log_in(PASSWORD, **here) == 429
    assert log_in(PASSWORD, **elsewhere) == 302
    assert "192.0.2.1" in root.read("/admin/axes/accessattempt/")
    assert root.act("unlock", every="") == "Lifted 1 lock-out."
    assert log_in(PASSWORD, **here) == 302


def test_the_tokens_lead_to_the_docs_of_the_api(root):
    for html in (root.read("/admin/api/token/"), root.post("/admin/api/token/add/", {"name": "site"}).text):
        assert 'href="/api/docs"' in html


def test_a_token_is_shown_once_and_can_be_revoked(root):
    secret = root.post("/admin/api/token/add/", {"name": "website"}).context["secret"]
    bearer = Client(headers={"Authorization": f"Bearer {secret}"})
    assert bearer.get("/api/jobs").status_code == 200
    assert secret not in root.read("/admin/api/token/") + root.read("/admin/admin/logentry/")
    assert "Another token has this name" in root.post("/admin/api/token/add/", {"name": "website"}).text
    assert root.act("revoke_tokens", every="") == "Revoked 1 token."
    assert bearer.get("/api/jobs").status_code == 401
