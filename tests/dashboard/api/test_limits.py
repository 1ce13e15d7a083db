import pytest
from django.contrib.auth.models import Permission, User

from scheduler.models import Limit
from tests import actors

ECHO = f"/api/limits/actor/{actors.echo.actor_name}"


def put(client, path, body):
    return client.put(path, body, content_type="application/json")


def test_a_limit_is_set_replaced_listed_and_removed(api, data):
    assert put(api, ECHO, {"concurrency": 3}).json()["data"]["concurrency"] == 3
    put(api, ECHO, {"rate": 100, "periodSeconds": 60})
    put(api, "/api/limits/queue/default", {"concurrency": 2})
    of_echo = {"scope": "actor", "name": "echo", "concurrency": None, "rate": 100, "periodSeconds": 60}
    of_queue = {"scope": "queue", "name": "default", "concurrency": 2, "rate": None, "periodSeconds": None}
    assert data("limits") == [of_echo, of_queue]

    assert api.delete(ECHO).json()["data"] == of_echo
    assert api.delete(ECHO).status_code == 404
    assert data("limits") == [of_queue]


@pytest.mark.parametrize(
    ("path", "body", "status", "complaint"),
    [
        ("/api/limits/actor/ehco", {"rate": 1}, 404, "No actor has this name"),
        ("/api/limits/queue/%00", {"rate": 1}, 404, "No queue has this name"),
        ("/api/limits/worker/echo", {"rate": 1}, 400, "Invalid scope"),
        (ECHO, {}, 400, "a concurrency, a rate or both"),
        (ECHO, {"rate": 0}, 400, "Invalid rate"),
        (ECHO, {"concurrency": True}, 400, "Invalid concurrency"),
        (ECHO, {"rate": 1, "periodSeconds": 1e30}, 400, "Invalid periodSeconds"),
        (ECHO, {"rate": 1, "period": 60}, 400, "Invalid period"),
    ],
)
def test_a_wrong_limit_is_refused(api, path, body, status, complaint):
    answer = put(api, path, body)
    assert answer.status_code == status
    assert complaint in answer.json()["error"]
    assert not Limit.objects.exists()


def test_staff_who_may_only_view_change_nothing(client, db):
    user = User.objects.create_user("staff", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_limit"))
    client.force_login(user)
    assert client.get("/api/limits").status_code == 200
    assert put(client, ECHO, {"rate": 1}).status_code == client.delete(ECHO).status_code == 403
