import io
import json
import uuid

import pytest
from django.contrib.auth.models import Permission, User
from django.core.management import CommandError, call_command
from django.test import Client

from dashboard.api.models import Token
from dashboard.models import RequestCount
from tests.listings import feed_named

pytestmark = pytest.mark.django_db

IMPORT = "/api/feeds/board/import"
PERMISSIONS = {
    "/api/jobs": "view_listing",
    f"/api/jobs/{'0' * 24}": "view_listing",
    "/api/jobs/changes": "view_listing",
    "/api/jobs/import-history": "view_importlog",
    "/api/jobs/stats": "view_importlog",
    f"/api/tasks/{uuid.UUID(int=0)}": "view_task",
    "/api/delivery/status": "view_delivery",
    IMPORT: "run_feed",
}


def allowed(client, refusal):
    statuses = {
        path: (client.post if path == IMPORT else client.get)(path).status_code for path in PERMISSIONS
    }
    assert set(statuses.values()) <= {200, 202, 404, refusal}
    return [path for path, status in statuses.items() if status != refusal]


def token(*arguments):
    call_command("token", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue().strip()


def bearer(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def test_a_stranger_gets_nothing(client):
    assert allowed(client, 401) == allowed(bearer("jm_wröng"), 401) == []
    assert client.post(IMPORT)["WWW-Authenticate"] == "Bearer"
    assert Client(enforce_csrf_checks=True).post(IMPORT).status_code == 401


def test_a_token_reads_or_writes_until_it_is_revoked():
    reader, writer = token("create", "reader"), token("create", "writer", "--write")
    assert reader not in str(list(Token.objects.values()))
    assert allowed(bearer(writer), 403) == list(PERMISSIONS)
    assert allowed(bearer(reader), 403) == list(PERMISSIONS)[:-1]
    with pytest.raises(CommandError, match="Another token has this name"):
        token("create", "reader")

    token("revoke", "reader")
    assert allowed(bearer(reader), 401) == []
    with pytest.raises(CommandError, match="No token in use"):
        token("revoke", "reader")
    listed = [json.loads(line) for line in token("list", "--json").splitlines()]
    assert [(t["access"], bool(t["lastUsedAt"]), bool(t["revokedAt"])) for t in listed] == [
        ("read-only", True, True),
        ("read-write", True, False),
    ]


def test_staff_need_the_matching_permission(client):
    user = User.objects.create_user("staff", is_staff=True)
    client.force_login(user)
    for codename in set(PERMISSIONS.values()):
        user.user_permissions.set(Permission.objects.filter(codename=codename))
        assert allowed(client, 403) == [path for path, needed in PERMISSIONS.items() if needed == codename]
    User.objects.update(is_staff=False, is_superuser=True)
    assert allowed(client, 403) == []


def test_a_login_writes_only_with_the_csrf_token_of_the_docs_page(admin_user):
    feed_named("board")
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(admin_user)
    assert browser.post(IMPORT).status_code == 403
    csrf = str(browser.get("/api/docs").context["csrf_token"])
    assert browser.post(IMPORT, headers={"X-CSRFToken": csrf}).status_code == 202


def test_the_public_gets_listings_only(client, settings):
    settings.API_PUBLIC_LISTINGS = True
    assert allowed(client, 401) == list(PERMISSIONS)[:2]


def test_the_public_is_limited_by_address(client, api, settings):
    settings.API_PUBLIC_LISTINGS, settings.API_PUBLIC_RATE_LIMIT = True, 1

    def status(address, **headers):
        return client.get("/api/jobs", REMOTE_ADDR=address, headers=headers).status_code

    assert [status("127.0.0.1"), status("192.0.2.2"), status("::ffff:192.0.2.2")] == [200, 200, 429]
    assert [status("2001:db8::1"), status("2001:db8::2"), status("2001:db8:1::1")] == [200, 429, 200]
    assert status("127.0.0.1", x_forwarded_for="192.0.2.9") == 429
    assert 1 <= int(client.get("/api/jobs")["Retry-After"]) <= 60
    assert api.get("/api/jobs").status_code == 200


def test_a_window_that_has_ended_is_forgotten(client, settings):
    settings.API_PUBLIC_LISTINGS, settings.API_PUBLIC_RATE_LIMIT = True, 1
    addresses = ["192.0.2.1", "192.0.2.2", "192.0.2.2"]
    assert [client.get("/api/jobs", REMOTE_ADDR=each).status_code for each in addresses] == [200, 200, 429]

    RequestCount.objects.update(expires_at="2020-01-01T00:00Z")
    assert [client.get("/api/jobs", REMOTE_ADDR="192.0.2.2").status_code for _ in range(2)] == [200, 429]
    assert RequestCount.objects.get().subscriber == "192.0.2.2"


def test_only_named_origins_may_call_and_only_the_api(client, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://site.example"]

    def preflight(path, origin):
        return client.options(
            path, headers={"Origin": origin, "Access-Control-Request-Method": "POST"}
        ).headers

    granted = preflight(IMPORT, "https://site.example")
    assert granted["Access-Control-Allow-Origin"] == "https://site.example"
    assert "idempotency-key" in granted["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in granted
    assert "Access-Control-Allow-Origin" not in preflight(IMPORT, "https://other.example")
    assert "Access-Control-Allow-Origin" not in preflight("/admin/", "https://site.example")
