from tests.importer.enrich.market import groups, post


def page_of(listing, view="change"):
    return f"/admin/feeds/listing/{listing.pk}/{view}/"


def test_the_evidence_is_shown_and_a_split_can_be_undone(operator, viewer):
    leader, copy = post("a"), post("b")
    page = viewer.read(page_of(leader))
    assert "the same place and the same text" in page
    assert "split_listings" not in page
    assert operator.act("split_listings", copy.pk) == "Split off 1 listing."
    assert groups() == {}
    assert "An operator split it from" in operator.read(page_of(leader))
    operator.act("reset_listings", leader.pk)
    assert groups() == {"a/1": ["b/1"]}


def test_listings_are_joined_by_a_link_or_by_ticking_them(operator):
    chef, _, cook = post("a", title="Chef"), post("b", title="Baker"), post("c", title="Cook")
    assert "No listing fits" in operator.post(page_of(chef, "join"), {"other": "https://b.example/9"}).text
    assert (
        "Joined by"
        in operator.post(page_of(chef, "join"), {"other": "https://b.example/1"}, follow=True).text
    )
    assert operator.act("join_listings", chef.pk) == "It takes two different listings to make a group."
    assert operator.act("join_listings", chef.pk, cook.pk) == "Joined 2 listings."
    assert groups() == {"a/1": ["b/1", "c/1"]}


def test_hiding_a_leader_shows_its_duplicate_with_no_worker(operator):
    leader, copy = post("a"), post("b")
    operator.act("hide", leader.pk)
    assert page_of(copy) in operator.read("/admin/feeds/listing/")
