"""Losing access, getting it back, and the pages that say no."""

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from tests.dashboard.admin.conftest import Visitor
from tests.dashboard.admin.records import PASSWORD

LAST = "This is the last superuser"


@pytest.mark.parametrize("box", ["is_superuser", "is_staff", "is_active"])
def test_the_last_superuser_cannot_step_down_until_there_is_another(root, box):
    url = f"/admin/auth/user/{User.objects.get().pk}/change/"

    def untick():
        return root.post(url, {name: value for name, value in root.form(url).items() if name != box})

    User.objects.create_superuser("gone", password=PASSWORD, is_active=False)
    assert LAST in untick().text
    User.objects.create_superuser("heir", password=PASSWORD)
    untick()
    assert not getattr(User.objects.get(username="root"), box)


def test_the_last_superuser_cannot_give_up_their_password(root):
    url = f"/admin/auth/user/{User.objects.get().pk}/password/"
    assert LAST in root.post(url, {"usable_password": "false", "unset-password": "1"}).text
    assert User.objects.get().has_usable_password()


@pytest.mark.parametrize("flag", ["is_active", "is_staff"])
def test_giving_access_back_revives_no_old_login(viewer, operator, flag):
    person = User.objects.get(username="viewer")
    for value in (False, True):
        setattr(person, flag, value)
        person.save()
    assert viewer.get("/admin/").status_code == 302
    assert operator.get("/admin/").status_code == 200


def test_a_button_pressed_after_the_login_ended_leads_back_to_its_page(operator):
    operator.logout()
    login = operator.post("/admin/do/pause_feeds/", {"next": "/admin/feeds/feed/?q=a"}).url
    assert "nothing was done" in operator.read(login)
    landed = operator.post(login, {"username": "operator", "password": PASSWORD}, follow=True)
    assert (landed.status_code, landed.redirect_chain) == (200, [("/admin/feeds/feed/?q=a", 302)])


def test_a_group_keeps_its_permissions_through_an_edit(root):
    group = Group.objects.get(name="Operator")
    before = set(group.permissions.all())
    url = f"/admin/auth/group/{group.pk}/change/"
    root.post(url, root.form(url) | {"name": "Staff"})
    assert set(Group.objects.get(name="Staff").permissions.all()) == before


def test_every_failure_has_a_page_with_a_way_back(viewer, monkeypatch):
    monkeypatch.setattr("dashboard.admin.overview.overview", lambda now: 1 / 0)
    broken = Visitor("Root", raise_request_exception=False)
    answers = [
        viewer.get("/admin/feeds/feed/?url__contains=key"),
        viewer.get("/admin/api/token/"),
        Client(enforce_csrf_checks=True).post("/admin/login/"),
        viewer.get("/nowhere"),
        broken.get("/admin/"),
    ]
    assert [answer.status_code for answer in answers] == [400, 403, 403, 404, 500]
    for answer in answers:
        assert "dashboard/base.css" in answer.text
        assert "Back to the dashboard" in answer.text
