import json

from tests.importer.enrich.market import post


def test_a_feed_is_credited_with_what_only_it_has_and_what_it_had_first(command):
    post("a", "own", title="Chef")
    post("a", "early", title="Nurse")
    post("b", "late", title="Nurse")
    post("c", "early", title="Pilot", link="https://acme.example/pilot")
    post("a", "same", title="Pilot", link="https://acme.example/pilot")
    post("b", "later", title="Pilot")
    a, b = map(json.loads, command("worth", "a", "b", "--json").splitlines())
    assert a == {
        "name": "a",
        "listings": 3,
        "onlyHere": 1,
        "shared": 2,
        "first": 1,
        "overlaps": {"b": 2, "c": 1},
    }
    assert b == {
        "name": "b",
        "listings": 2,
        "onlyHere": 0,
        "shared": 2,
        "first": 0,
        "overlaps": {"a": 2, "c": 1},
    }
    assert "1 of 2" in command("worth")
