"""Any order of imports, closings and operators' changes ends in the same listings and groups."""

import random
from functools import partial

import pytest
from django.db import transaction

from importer.enrich import rules
from importer.enrich.companies import operations as companies
from importer.enrich.groups import circles
from importer.enrich.models import Rule
from tests.importer.enrich.market import advert, catch_up, close, groups, prose, put, visible
from tests.listings import feed_named

TITLES = ["Senior Engineer", "Sr. Engineer (Remote)", "Senior Engineer", "Engineer II"]
COMPANIES = ["Acme", "ACME, Inc.", "Acme GmbH", "Globex"]
PLACES = ["Berlin", "Berlin, Germany", "Berlin", "Munich", "Berlin; Munich", "Germany"]
TEXTS = [advert()["description"]] * 3 + [prose("about us", 50) + "…", prose("about us") + prose("other", 200)]
RULES = [("drop", "location:munich", []), ("drop", "title:II", ["a"]), ("keep", "country:DE", ["b", "c"])]


def any_advert(chance):
    fields = {"company": COMPANIES, "location": PLACES, "description": TEXTS}
    link = {"link": f"https://{chance.random()}.example/?gh_jid={chance.randrange(2)}"}
    made = advert(chance.choice(TITLES), **{name: chance.choice(values) for name, values in fields.items()})
    return made | (link if chance.random() < 0.2 else {})


def story_of_an_advert(chance, feed, key, may_change):
    drafts = [partial(put, feed, {key: any_advert(chance)}) for _ in range(2)]
    closing = partial(close, feed, key)
    endings = [[], [], [closing], [closing, drafts[0]], *([[drafts[1]], [closing, drafts[1]]] * may_change)]
    return [drafts[0], *chance.choice(endings)]


def story_of_a_rule(chance, name, effect, where, feeds):
    return [
        lambda: rules.save(Rule(name=name, effect=effect, where=where, feeds=feeds)),
        lambda: rules.remove(Rule.objects.get(name=name)),
    ][: chance.randint(1, 2)]


def outcome(stories, chance):
    """Each story keeps its own order. They are interleaved by chance, and so are the follower's turns."""
    turns = [number for number, story in enumerate(stories) for _ in story]
    chance.shuffle(turns)
    steps, eagerness = [iter(story) for story in stories], chance.choice([0, 0.3, 1])
    with transaction.atomic():
        for number in turns:
            next(steps[number])()
            if chance.random() < eagerness:
                catch_up()
        catch_up()
        ended = visible(), groups()
        transaction.set_rollback(True)
    return ended


@pytest.mark.parametrize(("seed", "largest_circle"), [(0, 50), (1, 50), (3, 4), (4, 3)])
def test_the_order_does_not_matter(db, monkeypatch, seed, largest_circle):
    monkeypatch.setattr(circles, "LARGEST_CIRCLE", largest_circle)
    chance, feeds = random.Random(seed), [feed_named(name).name for name in "abc"]
    stories = [
        story_of_an_advert(chance, feed, key, largest_circle == 50) for feed in feeds for key in "12345"
    ]
    stories += [story_of_a_rule(chance, f"r{number}", *rule) for number, rule in enumerate(RULES)]
    stories += [[partial(companies.set_blocked, "Globex", state) for state in (True, False)][: 1 + seed % 2]]
    first, *others = (outcome(stories, chance) for _ in range(3))
    assert others == [first, first]
    assert first[1]
