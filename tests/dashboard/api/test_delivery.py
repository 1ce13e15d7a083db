from dashboard.api import tokens
from importer.delivery import uploads
from importer.delivery.targets import operations


def test_each_target_has_a_status_and_a_list_of_what_waits(client, db, redis, settings, tmp_path):
    settings.PENDING_DIR = tmp_path / "pending"
    operations.add("other", url="https://other.example/?token=open-sesame")
    uploads.receive("a.json", b"{}", "other")
    assert client.get("/api/targets").status_code == 401
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {tokens.create(name='test', can_write=False)[1]}"

    every = client.get("/api/targets")
    assert [(each["target"], each["pending"]) for each in every.json()["data"]] == [
        ("default", 0),
        ("other", 1),
    ]
    assert "sesame" not in every.text
    assert client.get("/api/delivery/status?target=other").json()["data"]["pending"] == 1
    assert [row["name"] for row in client.get("/api/delivery/waiting?target=other").json()["data"]] == [
        "a.json"
    ]
    assert [client.get(f"/api/delivery/status?target={name}").status_code for name in ("none", "%00")] == [
        404
    ] * 2
