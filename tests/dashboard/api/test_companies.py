from tests.importer.enrich.market import groups, post, visible


def test_companies_are_listed_blocked_and_merged(api, data):
    def send(verb, **body):
        return api.post(f"/api/companies/{verb}", body, "application/json").json()

    post("a")
    post("b", company="Runner A/S")
    first = data("companies", limit=1)
    assert ([each["name"] for each in first["companies"]], first["hasMore"]) == (["Acme"], True)
    assert send("block", name="Runner A/S")["data"]["blocked"]
    assert visible() == ["a/1"]
    assert len(data("companies", blocked="true")["companies"]) == 1
    send("unblock", name="Runner")
    assert send("merge", name="Acme", others=["Runner"])["data"]["spellings"] == ["Acme", "Runner A/S"]
    assert groups() == {"a/1": ["b/1"]}
    send("unmerge", name="Runner")
    assert groups() == {}
    assert send("unblock", name="Nobody")["error"] == 'No company is named "Nobody".'
