import pytest

from tests.importer.enrich.market import post, visible


def test_a_rule_is_tried_set_replaced_and_removed(api, data):
    post("a", title="Chef")
    post("b", title="Nurse")
    trial = api.post("/api/rule-trials", {"drop": "title:chef"}, "application/json").json()["data"]
    assert (trial["dropped"], trial["active"], trial["examples"][0]["title"]) == (1, 2, "Chef")
    assert api.put("/api/rules/r", {"drop": "title:chef"}, "application/json").json()["data"]["dropped"] == 1
    assert visible() == ["b/1"]
    api.put("/api/rules/r", {"keep": "title:chef"}, "application/json")
    assert ([rule["keep"] for rule in data("rules")], visible()) == (["title:chef"], ["a/1"])
    assert api.delete("/api/rules/r").json()["data"] == {"name": "r", "restored": 1}
    assert api.delete("/api/rules/r").status_code == 404
    assert len(visible()) == 2


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "either drop or keep"),
        ({"drop": "titel:x"}, 'Did you mean "title"'),
        ({"drop": "title:x", "feeds": ["c"]}, "no feed named"),
        ({"drop": "title:\0"}, "NUL"),
    ],
)
def test_a_mistake_is_named(api, body, message):
    answer = api.put("/api/rules/r", body, "application/json")
    assert answer.status_code == 400
    assert message in answer.json()["error"]
