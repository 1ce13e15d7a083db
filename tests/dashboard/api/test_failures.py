from django.db import OperationalError

from importer.feeds import history


def failure(response):
    body = response.json()
    assert body.keys() == {"success", "error"}
    assert body["success"] is False
    return response.status_code, body["error"]


def test_wrong_paging(api):
    for route in ("jobs", "jobs/import-history"):
        for paging in (
            "page=0",
            "page=-1",
            "limit=0",
            "limit=101",
            "page=two",
            "limit=1.5",
            "page=" + "9" * 5000,
        ):
            assert failure(api.get(f"/api/{route}?{paging}")) == (400, "Invalid pagination parameters")


def test_a_wrong_value_is_named(api):
    for query in (
        "jobs?category=%00",
        "jobs?search=" + "x" * 201,
        "jobs?minSalary=NaN",
        "jobs?minSalary=1e999999",
        "jobs?minSalary=1e-999999",
        "jobs?minYearlySalary=1e99999999",
        "jobs?workplace=remote&workplace=moon",
        "jobs/facets?near=999,0",
        "jobs?postedSince=yesterday",
        "jobs?postedSince=0001-01-01T00:00:00%2B10:00",
        "jobs?jobType=Sometimes",
        "jobs/import-history?status=done",
        "jobs/changes?cursor=abc",
    ):
        status, error = failure(api.get(f"/api/{query}"))
        assert (status, error.partition(":")[0]) == (
            400,
            f"Invalid {query.partition('?')[2].partition('=')[0]}",
        )


def test_other_failures_have_the_envelope_too(api):
    for path in ("nothing", "jobs/%00", "jobs/1", "tasks/1", "tasks/%00"):
        assert failure(api.get(f"/api/{path}"))[0] == 404
    assert failure(api.post("/api/feeds/%00/import")) == (404, "No feed has this name")
    assert failure(api.delete("/api/jobs")) == (405, "Method not allowed")
    assert api.delete("/api/jobs")["Allow"] == "GET"
    assert failure(api.get("/api/jobs?" + "a=1&" * 2000)) == (400, "Bad request")


def test_a_lost_database_is_503(api, monkeypatch):
    def lose():
        raise OperationalError("the connection is closed")

    monkeypatch.setattr(history, "totals_by_source", lose)
    assert failure(api.get("/api/jobs/stats")) == (503, "The database is unavailable")
